// Tells a debugger where threadIdx and its like, shared variables and device variables are.
#pragma once

#include "rewriter/lower/KernelCopy.h"

namespace waste {

/// For finished scalar code. Does nothing unless its file was built with -G.
void describeForDebugger(const KernelCopy &Kernel, llvm::Function &F);

} // namespace waste
