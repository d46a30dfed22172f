// The scalar engine's code: a function of one thread, which calls the runtime to meet the others.
#pragma once

#include "rewriter/lower/KernelCopy.h"

namespace waste {

/// Uses up the kernel's body and callees.
EngineCode makeScalarCode(KernelCopy &Kernel);

/// Finishes the callees that vector code calls a lane at a time.
void makeScalarCallees(KernelCopy &Kernel, llvm::ArrayRef<EngineCode> Callers);

} // namespace waste
