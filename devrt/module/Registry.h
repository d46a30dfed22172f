// Leads from the host's name for a kernel or a variable, its address, to the device's.
//
// Objects register their images from static constructors, where little is recorded. A module is
// loaded when the program first uses it. Every function is safe from many threads at once.
#pragma once

#include "devrt/memory/DeviceView.h"
#include "devrt/module/Function.h"

namespace waste::module {

/// The function lives until its image is unregistered.
cudaError_t findFunction(const void *HostStub, Function *&Result);
/// Programs older than CUDA 5 may pass the name, as a string.
cudaError_t findVariable(const void *HostShadow, memory::Region &Result);

/// The name of the kernel or the variable that the host knows by this address, or an empty one.
std::string nameOf(const void *HostAddress);

/// Resets the modules of the current device, on which no work may be in flight.
void resetAll();

} // namespace waste::module
