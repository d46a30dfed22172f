// Fields of a thread's index, in the form that shows how they vary along a row.
#pragma once

#include "llvm/IR/Function.h"

namespace waste {

/// The optimizer turns the offset of `a[threadIdx.x / 32]` into `threadIdx.x >> 3 & 124`, whose
/// first step differs between lanes. This puts the whole shift first again.
void exposeLaneMasks(llvm::Function &F);

} // namespace waste
