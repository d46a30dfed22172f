// Opens the JIT plug-in on demand, so that a run that does not need it loads no LLVM.
#pragma once

#include "devrt/abi/JitABI.h"

namespace waste::exec {

/// The runtime library's own file.
const char *runtimePath();

/// The level of the CPU, or the lower one that the options ask for.
unsigned usableCpuLevel();

abi::JitSettings jitSettings();

/// Returns null, with the reason in Problem, if the plug-in is missing.
void *findInPlugIn(const char *Name, std::string &Problem);

} // namespace waste::exec
