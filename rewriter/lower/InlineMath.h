// expf and logf within 1 ULP, and tanhf within 2, as straight code. They are so common and so short
// that a call, which saves and restores every vector register, would cost as much again. All need
// fused multiply-add.
#pragma once

#include "llvm/IR/IRBuilder.h"

namespace waste {

/// X is a float or a vector of them.
llvm::Value *emitExp(llvm::IRBuilderBase &B, llvm::Value *X);
llvm::Value *emitTanh(llvm::IRBuilderBase &B, llvm::Value *X);
llvm::Value *emitLog(llvm::IRBuilderBase &B, llvm::Value *X);

} // namespace waste
