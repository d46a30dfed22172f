// To this API, a device is its primary context.
#include "devrt/api/runtime/Entry.h"

#include "devrt/api/common/Contexts.h"
#include "devrt/base/options/Devices.h"

#include <algorithm>
#include <cstddef>
#include <cstring>

namespace waste::runtime {
namespace {

using api::give;
using device::Context;
using device::Device;

Context &activePrimary(int Ordinal) {
  Device::at(Ordinal).retainForRuntime();
  return Device::at(Ordinal).Primary;
}

cudaError_t setFlags(Context &Own, unsigned Flags) {
  if (!Own.IsPrimary)
    return cudaErrorIncompatibleDriverContext;
  return api::areContextFlags(Flags) ? give(&Own.Chosen.Flags, Flags | cudaDeviceMapHost)
                                     : cudaErrorInvalidValue;
}

} // namespace

cudaError_t getDevice(int *Ordinal) { return give(Ordinal, device::current()); }

cudaError_t setDevice(int Ordinal) {
  if (!device::exists(Ordinal))
    return cudaErrorInvalidDevice;
  device::makeCurrent(activePrimary(Ordinal));
  return cudaSuccess;
}

// No device is ever busy, so the first choice is granted.
cudaError_t setValidDevices(int *Ordinals, int Count) {
  if (Count < 0 || (Count != 0 && !Ordinals))
    return cudaErrorInvalidValue;
  if (!std::all_of(Ordinals, Ordinals + Count, device::exists))
    return cudaErrorInvalidDevice;
  return Count == 0 ? cudaSuccess : setDevice(Ordinals[0]);
}

cudaError_t initDevice(int Ordinal, unsigned DeviceFlags, unsigned Flags) {
  if (!device::exists(Ordinal))
    return cudaErrorInvalidDevice;
  Context &Own = activePrimary(Ordinal);
  return Flags == cudaInitDeviceFlagsAreValid ? setFlags(Own, DeviceFlags)
                                              : api::require(Flags == 0);
}

cudaError_t chooseDevice(int *Ordinal, const cudaDeviceProp *Wanted) {
  return Wanted ? give(Ordinal, 0) : cudaErrorInvalidValue;
}

cudaError_t getDeviceFlags(unsigned *Flags) {
  const Context &Own = device::context();
  return give(Flags, Own.Chosen.Flags | (Own.IsPrimary ? cudaDeviceMapHost : 0));
}

cudaError_t setDeviceFlags(unsigned Flags) {
  const cudaError_t Error = api::provideContext();
  return Error != cudaSuccess ? Error : setFlags(device::context(), Flags);
}

// As on a GPU, this does nothing while a created context is current.
cudaError_t deviceReset() {
  Context &Own = device::context();
  return Own.IsPrimary ? api::endContext(Own) : cudaSuccess;
}

// In CUDA 13's own headers, our extra fields are reserved.
cudaError_t getPropertiesOfCuda13(cudaDeviceProp *Properties, int Ordinal) {
  constexpr size_t Reserved = offsetof(cudaDeviceProp, reserved);
  const cudaError_t Error = api::getDeviceProperties(Properties, Ordinal);
  if (Error == cudaSuccess)
    std::memset(reinterpret_cast<char *>(Properties) + Reserved, 0, sizeof *Properties - Reserved);
  return Error;
}

} // namespace waste::runtime
