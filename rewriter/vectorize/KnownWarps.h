// In a block of a known shape, each warp's thread indices are constants. So is much of its code:
// the guards of a tree, their masks, the offsets into shared memory and their checks.
#pragma once

#include "devrt/base/abi/KernelABI.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Function.h"

namespace waste {

class KnownWarp {
public:
  /// Entry is an abi::Entry that runs one warp. Order has its blocks in reverse post-order.
  KnownWarp(llvm::Function &Entry, llvm::ArrayRef<llvm::BasicBlock *> Order, abi::Dim3 Block,
            unsigned Number);

  /// Null unless V is a constant for this warp. That of a branch is its condition.
  llvm::Constant *valueOf(const llvm::Value *V) const { return Values.lookup(V); }

  bool mayGo(const llvm::BasicBlock &From, const llvm::BasicBlock &To) const;

private:
  llvm::DenseMap<const llvm::Value *, llvm::Constant *> Values;
};

} // namespace waste
