// A GPU's memory does the atomic additions of floats itself, and treats denormals as zero. Those to
// shared memory are ordinary additions.
#pragma once

#include "llvm/IR/IRBuilder.h"

namespace waste {

/// The value that an update like Update leaves in place of Old, at the real address Real. The
/// builder must be at the end of a block, and may be left in another.
llvm::Value *emitUpdatedValue(llvm::IRBuilderBase &B, const llvm::AtomicRMWInst &Update,
                              llvm::Value *Real, llvm::Value *Old, llvm::Value *Operand);

/// Makes a loop of each atomic addition of floats in F, whose addresses must be real.
void expandFloatAtomics(llvm::Function &F);

} // namespace waste
