// The math functions that SLEEF provides. Its scalar and vector forms give the same bits, so the
// engines agree.
#pragma once

#include "rewriter/target/Target.h"

#include "llvm/IR/IRBuilder.h"

namespace waste {

bool isSleefCall(const llvm::Instruction &I);

/// Calls SLEEF's form of Original. The arguments are all scalars, or all vectors of a warp's width.
llvm::Value *callSleef(llvm::IRBuilderBase &B, const llvm::CallInst &Original,
                       llvm::ArrayRef<llvm::Value *> Arguments, const Target &Cpu, bool Coarse);

} // namespace waste
