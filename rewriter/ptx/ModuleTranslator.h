// Makes device IR of a kernel in a PTX program.
#pragma once

#include "devrt/ptx/Program.h"

#include "llvm/IR/Module.h"

namespace llvm {
class TargetMachine;
} // namespace llvm

namespace waste {

/// The result has the kernel under its own name, and its variables in the order of their slots. No
/// function may have a flaw.
std::unique_ptr<llvm::Module> translateKernel(const ptx::Program &Whole,
                                              const llvm::TargetMachine &Machine,
                                              llvm::LLVMContext &Context);

} // namespace waste
