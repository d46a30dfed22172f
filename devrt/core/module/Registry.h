// Leads from the host's name for a kernel or a variable, its address, to the device's.
//
// Objects register their images from static constructors, where little is recorded. A module is
// loaded when the program first uses it. Every function is safe from many threads at once.
#pragma once

#include "devrt/core/module/Function.h"
#include "devrt/memory/DeviceView.h"

#include <mutex>
#include <vector>

namespace waste::module {

/// The function lives until its image is unregistered.
cudaError_t findFunction(const void *HostStub, Function *&Result);
/// Programs older than CUDA 5 may pass the name, as a string.
cudaError_t findVariable(const void *HostShadow, memory::Region &Result);

/// The name of the kernel or the variable that the host knows by this address, or an empty one.
std::string nameOf(const void *HostAddress);

/// Undoes __wasteRegisterImage, once the work in flight has ended. False if a kernel that was
/// abandoned at exit is still running, so that the image and its host shadows must stay.
bool unregister(const abi::Image *Image);

/// For what such a kernel needs. A leak checker still finds it in use.
template <class Owner> void keepForEver(Owner Needed) {
  static std::mutex Lock;
  static auto &Kept = *new std::vector<Owner>;
  const std::lock_guard Guard(Lock);
  Kept.push_back(std::move(Needed));
}

/// Resets the modules of the current device, on which no work may be in flight.
void resetAll();

} // namespace waste::module
