// A *run* is a stretch of memory that one thread reads or writes in several adjacent accesses: a
// float4, a struct, a few turns of an unrolled loop. A warp moves each lane's run in one piece, and
// transposes it in registers (WarpRuns.cpp), where each access by itself would be a gather.
#pragma once

#include "rewriter/vectorize/WarpBuilder.h"

namespace waste {

struct Run {
  struct Piece {
    Access Part;
    uint32_t Offset;
  };

  /// Where all of it can be done: at the first of its loads, or the last of its stores.
  const Piece &anchor() const { return Pieces[Anchor]; }
  /// Its check stands for those of all.
  const Access &lowest() const { return Pieces.front().Part; }

  llvm::SmallVector<Piece, 4> Pieces; ///< By address.
  uint32_t Span = 0;
  size_t Anchor = 0;
};

std::vector<Run> findRuns(const Shapes &Values, llvm::BasicBlock &Block);

/// Whether the access could gain by being part of a run.
bool mayJoinRun(const Shapes &Values, const Access &A);

void emitRun(WarpBuilder &B, const Run &Whole);

} // namespace waste
