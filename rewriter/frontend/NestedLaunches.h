// Launches from device code. There, as on the host, a kernel's name stands for a stub that takes
// the kernel's arguments and hands them to the runtime.
#pragma once

#include "rewriter/frontend/Unit.h"

namespace waste {

/// The stub of a kernel whose name in the device module is KernelName. All that uses Body, the
/// user's function, uses the stub instead.
void addDeviceStub(llvm::Function &Body, const KernelTraits &Kernel, llvm::StringRef KernelName);

/// Makes the file's uses of kernels that it only declares lead to their stubs.
void referToOtherFilesStubs(llvm::Module &Device, const Declarations &Declared);

/// Defines __waste_name_of_kernel, once the module has all its stubs.
void defineKernelLookUp(llvm::Module &Device);

} // namespace waste
