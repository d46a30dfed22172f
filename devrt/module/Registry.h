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
cudaError_t findVariable(const void *HostShadow, memory::Region &Result);

/// No work may be in flight.
void resetAll();

} // namespace waste::module
