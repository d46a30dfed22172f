// The two ends of a launch. The host's stub gathers the arguments of a call, the runtime packs
// them into a buffer, and the device's entry makes a call of that buffer again.
#pragma once

#include "rewriter/frontend/Unit.h"

namespace llvm {
class IRBuilderBase;
class Value;
} // namespace llvm

namespace waste {

/// Adds the marked function `void(ptr Params)`, which has no name yet, for the user's kernel Body.
llvm::Function &addKernelEntry(llvm::Function &Body, const KernelTraits &Kernel);

/// Replaces the kernel's body with a call of the runtime.
void turnIntoStub(llvm::Function &Stub, const KernelTraits &Kernel, bool PerThreadStream);

/// Copies the arguments of a function of the kernel's type into one local variable, laid out as the
/// kernel's entry reads them.
llvm::Value *packArguments(llvm::IRBuilderBase &Builder, llvm::Function &Stub,
                           const KernelTraits &Kernel);

} // namespace waste
