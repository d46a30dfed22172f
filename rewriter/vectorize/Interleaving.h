// Makes the warps of a block take turns in a loop, as they do on a GPU, where that saves memory
// traffic: run to its end, one warp would drop from the cache the lines that the next one needs.
#pragma once

#include "rewriter/vectorize/Prefetches.h"

namespace waste {

/// Loops whose warps change at every turn. Returns whether there are any.
bool interleaveGridStrideLoops(const llvm::LoopInfo &Loops);

/// Loops that walk down a column of a matrix. Their turns are short, so warps change only after as
/// many as they fetch ahead. Keeps Loops true, and returns whether there are any.
bool interleaveColumnWalks(llvm::LoopInfo &Loops, const Prefetches &Ahead);

} // namespace waste
