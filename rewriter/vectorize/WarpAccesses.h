// Loads, stores and atomic operations of a warp.
#pragma once

#include "rewriter/vectorize/WarpBuilder.h"

namespace waste {

/// Whether vector instructions can move it.
bool isVectorElement(const Access &A);

void emitLocal(WarpBuilder &B, llvm::AllocaInst &Local);
void emitAccess(WarpBuilder &B, const Access &Original);

/// Whether the access is one move for each row, and would gain by sharing its check or its vectors.
bool movesRows(const WarpBuilder &B, const Access &A);

/// In the times of lower/Costs.h.
unsigned costOf(const Shapes &Values, const Access &A);

/// The outcome of checking the rows of several accesses at once.
struct CheckedRows {
  llvm::SmallVector<llvm::Value *, 4> Conditions;
  uint32_t Span;
  llvm::SmallVector<llvm::Value *, 4> Offsets; ///< For each row, of its first lane, from Memory.
  llvm::Value *Memory;
};

/// Checks for each lane the bytes from Low to High, counted from the address of A.
CheckedRows checkRows(WarpBuilder &B, const Access &A, int64_t Low, int64_t High);

/// For an access whose address is Distance from the checked one. Its lanes take the element Skip of
/// each stride, whose other elements have been checked too.
void emitCheckedAccess(WarpBuilder &B, const Access &A, const CheckedRows &Rows, int64_t Distance,
                       unsigned Skip);
/// For when that check has failed. The runtime then fills the window of this Span.
void emitSlowAccess(WarpBuilder &B, const Access &A, uint32_t Span);

} // namespace waste
