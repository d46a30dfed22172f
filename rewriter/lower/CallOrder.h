// The functions that some kernels reach, in an order for working on them.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/SmallVector.h"

namespace llvm {
class Function;
} // namespace llvm

namespace waste {

struct CallOrder {
  llvm::SmallVector<llvm::Function *> CalleesFirst;
  llvm::SmallPtrSet<llvm::Function *, 8> Recursive;
};

CallOrder callOrderOf(llvm::ArrayRef<llvm::Function *> Roots);

} // namespace waste
