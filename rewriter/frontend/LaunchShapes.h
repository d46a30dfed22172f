// What a file's launches show of the blocks that its kernels will run in. Only speed depends on
// it: code for any other shape is made when a launch asks for it.
#pragma once

#include "devrt/base/abi/KernelABI.h"

namespace clang {
class Expr;
class FunctionDecl;
} // namespace clang

namespace waste {

void noteLaunch(const clang::FunctionDecl &Kernel, const clang::Expr &BlockDim);

/// As KernelInfo::RowWidths.
unsigned launchedRowWidths(const clang::FunctionDecl &Kernel);

/// As KernelInfo::Block.
abi::Dim3 launchedBlock(const clang::FunctionDecl &Kernel);

} // namespace waste
