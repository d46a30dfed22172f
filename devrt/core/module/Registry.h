// Leads from the host's name for a kernel or a variable, its address, to the device's.
//
// Objects register their images from static constructors, where little is recorded. A module is
// loaded when the program first uses it. Every function is safe from many threads at once.
#pragma once

#include "devrt/core/module/Function.h"
#include "devrt/memory/DeviceView.h"

#include <functional>
#include <mutex>
#include <vector>

namespace waste::module {

/// As __wasteRegisterImage, for an image that is to be loaded only in Home, unless that is null.
void registerImage(const abi::Image *Image, device::ContextRef Home);

/// An image that is not made until the program uses one of its kernels or variables.
struct Deferred {
  struct Symbol {
    const char *Name;
    void *HostAddress;
    size_t Size = 0;
  };

  std::vector<Symbol> Kernels, Variables;
  /// Called at most once. The image must live until this is unregistered.
  std::function<const abi::Image &()> Make;
  bool HasManagedVariables = false; ///< The host uses those with no call, so it is made at once.
};

/// Also binds its symbols.
void registerDeferred(const Deferred *Promised);

/// The function lives until its image is unregistered. It is Caller's, unless its image has a home.
cudaError_t findFunction(device::Context &Caller, const void *HostStub, Function *&Result);
/// Programs older than CUDA 5 may pass the name, as a string.
cudaError_t findVariable(device::Context &Caller, const void *HostShadow, memory::Region &Result);

/// The name of the kernel or the variable that the host knows by this address, or an empty one.
std::string nameOf(const void *HostAddress);

/// Undoes a registration, once the work in flight has ended. False if a kernel that was
/// abandoned at exit is still running, so that the image and its host shadows must stay.
bool unregister(const void *ImageOrDeferred);

/// For what such a kernel needs. A leak checker still finds it in use.
template <class Owner> void keepForEver(Owner Needed) {
  static std::mutex Lock;
  static auto &Kept = *new std::vector<Owner>;
  const std::lock_guard Guard(Lock);
  Kept.push_back(std::move(Needed));
}

/// For a context that ends, in which no work may be in flight.
void unloadAll(device::Context &From);

} // namespace waste::module
