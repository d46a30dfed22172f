// Opens the JIT plug-in on demand, so that a run that does not need it loads no LLVM.
#pragma once

#include "devrt/base/abi/JitABI.h"

namespace waste::exec {

/// The runtime library's own file.
const char *runtimePath();

/// The level of the CPU, or the lower one that the options ask for.
unsigned usableCpuLevel();

// The plug-in's two functions. They need little of the caller's stack.
abi::JitResult<abi::Code> compileKernel(const abi::Image &Source, const abi::Kernel &Wanted,
                                        abi::Variant Way);
abi::JitResult<abi::Image> compileModule(std::string_view Text);

bool hasPlugIn();

} // namespace waste::exec
