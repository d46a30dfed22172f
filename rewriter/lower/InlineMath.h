// expf and logf as straight code, within 1 ULP. They are so common and so short that a call, which
// saves and restores every vector register, would cost as much again. Both need fused multiply-add.
#pragma once

#include "llvm/IR/IRBuilder.h"

namespace waste {

/// X is a float or a vector of them.
llvm::Value *emitExp(llvm::IRBuilderBase &B, llvm::Value *X);
llvm::Value *emitLog(llvm::IRBuilderBase &B, llvm::Value *X);

} // namespace waste
