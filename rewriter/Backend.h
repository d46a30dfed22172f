// Turns modules into an object file, with Clang's own pipelines.
#pragma once

#include "rewriter/job/Invocation.h"
#include "rewriter/pipeline/Lower.h"

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace waste {

/// Sends the messages of LLVM's linker and code generator to Diags.
void reportThrough(llvm::LLVMContext &Context, Diagnostics &Diags);

/// A module for the target of Settings that has nothing in it.
std::unique_ptr<llvm::Module> makeEmptyModule(const Invocation &Settings,
                                              llvm::LLVMContext &Context);

/// Optimizes and instruments host code as the user's options ask.
void optimizeHost(llvm::Module &Host, const Invocation &Settings, Diagnostics &Diags);

/// Lowers a device module, and those for other architectures that follow it, and prints what the
/// lowering says. Its Code is null after an error.
llvm::Expected<LoweredImage> lowerDevice(std::vector<std::unique_ptr<llvm::Module>> Devices,
                                         llvm::StringRef ImageSymbol, const KernelJob &Job,
                                         bool AsOneModule, Diagnostics &Diags);

/// Runs no IR pass, and generates optimized machine code for all that is not marked `optnone`. The
/// object also holds the Kernels, which are objects already.
llvm::Expected<std::string> generateObject(llvm::Module &Code, std::vector<std::string> Kernels,
                                           const Invocation &Settings, const KernelJob &Job,
                                           Diagnostics &Diags);

/// The file appears whole or not at all. A path of "-" means stdout.
llvm::Error writeFile(llvm::StringRef Path, llvm::StringRef Contents);

} // namespace waste
