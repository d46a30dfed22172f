#include "devrt/api/common/Contexts.h"

#include "devrt/api/common/Libraries.h"
#include "devrt/api/common/SegfaultHandler.h"
#include "devrt/base/options/Devices.h"
#include "devrt/base/platform/Process.h"
#include "devrt/core/module/Registry.h"
#include "devrt/core/stream/HostFunction.h"
#include "devrt/core/stream/Scheduler.h"
#include "devrt/core/texture/Array.h"
#include "devrt/core/texture/Objects.h"

#include <bit>

namespace waste::api {
namespace {

using device::Context;
using device::Device;

std::atomic<bool> IsInitialized = false;
bool IsForkOfUser = false;

[[gnu::constructor]] void watchForks() {
  platform::onFork({.InChild = [] { IsForkOfUser = IsInitialized; }});
}

} // namespace

cudaError_t initialize() {
  if (IsInitialized)
    return cudaSuccess;
  if (device::visibleCount() == 0)
    return device::isNamedTwice() ? cudaErrorInvalidDevice : cudaErrorNoDevice;
  IsInitialized = true;
  return cudaSuccess;
}

bool isInitialized() { return IsInitialized; }
bool isForkOfUser() { return IsForkOfUser; }

cudaError_t provideContext() {
  if (const cudaError_t Error = initialize())
    return Error;
  Context *Own = device::currentContext();
  if (!Own)
    device::pushContext(*(Own = &device::context()));
  if (Own->IsPrimary)
    Device::at(Own->Device).retainForRuntime();
  return Own->isDestroyed() ? cudaErrorDeviceUninitialized : cudaSuccess;
}

cudaError_t checkContext() {
  const Context *Own = device::currentContext();
  if (!Own)
    return cudaErrorDeviceUninitialized;
  return Own->isActive() ? cudaSuccess : cudaErrorContextIsDestroyed;
}

cudaError_t checkDevice() {
  installSegfaultHandler();
  return stream::isInHostFunction() ? cudaErrorNotPermitted
                                    : Device::at(device::current()).Fault.load();
}

cudaError_t endContext(Context &Old) {
  if (stream::isInHostFunction())
    return cudaErrorNotPermitted;
  stream::Scheduler &Queues = stream::Scheduler::get();
  if (!Old.IsPrimary)
    Queues.waitForAll(Old);
  else if (!Queues.settle())
    return cudaErrorCudartUnloading;

  streams().removeIf([&](const stream::Stream &Each) {
    if (Each.Owner.get() == &Old)
      stream::abandonCapture(Each);
    return Each.Owner.get() == &Old;
  });
  events().removeIf([&](const stream::Event &Each) { return Each.Owner.get() == &Old; });
  libraries().removeIf([&](const module::Library &Each) { return Each.Home.get() == &Old; });
  module::unloadAll(Old);
  if (Device::at(Old.Device).end(Old))
    Queues.clearFault(Old.Device);
  texture::forgetReleasedArrays();
  texture::forgetReleasedObjects();
  return cudaSuccess;
}

Context &contextOn(int Ordinal) {
  return device::current() == Ordinal ? device::context() : Device::at(Ordinal).Primary;
}

bool areContextFlags(unsigned Flags) {
  return hasOnly(Flags, cudaDeviceMask) && std::popcount(Flags & cudaDeviceScheduleMask) <= 1;
}

} // namespace waste::api
