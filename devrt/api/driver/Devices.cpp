// Describes devices.
#include "devrt/api/driver/Implementations.h"

#include "devrt/core/device/Properties.h"

#include <cstdio>

namespace waste::driver {

template <class Function> static cudaError_t withProperties(int Device, Function Body) {
  return device::exists(Device) ? Body(device::properties(Device)) : cudaErrorInvalidDevice;
}

cudaError_t getDevice(int *Device, int Ordinal) {
  return device::exists(Ordinal) ? give(Device, Ordinal) : cudaErrorInvalidDevice;
}

cudaError_t getDeviceName(char *Name, int Size, int Device) {
  return withProperties(Device, [&](const cudaDeviceProp &Own) {
    return api::require(Name && Size > 0 && std::snprintf(Name, Size, "%s", Own.name) >= 0);
  });
}

cudaError_t getDeviceUuid(CUuuid *Id, int Device) {
  return withProperties(Device, [&](const cudaDeviceProp &Own) { return give(Id, Own.uuid); });
}

cudaError_t getTotalMemory(size_t *Bytes, int Device) {
  return withProperties(Device,
                        [&](const cudaDeviceProp &Own) { return give(Bytes, Own.totalGlobalMem); });
}

cudaError_t getCapability(int *Major, int *Minor, int Device) {
  return withProperties(Device, [&](const cudaDeviceProp &Own) {
    return Major ? (*Major = Own.major, give(Minor, Own.minor)) : cudaErrorInvalidValue;
  });
}

cudaError_t getOldProperties(CUdevprop *Result, int Device) {
  return withProperties(Device, [&](const cudaDeviceProp &Own) {
    const auto Attribute = [&](cudaDeviceAttr Which) { return *device::attribute(Which, Device); };
    return give(Result,
                CUdevprop{Own.maxThreadsPerBlock,
                          {Own.maxThreadsDim[0], Own.maxThreadsDim[1], Own.maxThreadsDim[2]},
                          {Own.maxGridSize[0], Own.maxGridSize[1], Own.maxGridSize[2]},
                          Attribute(cudaDevAttrMaxSharedMemoryPerBlock),
                          Attribute(cudaDevAttrTotalConstantMemory),
                          Own.warpSize,
                          Attribute(cudaDevAttrMaxPitch),
                          Own.regsPerBlock,
                          Attribute(cudaDevAttrClockRate),
                          Attribute(cudaDevAttrTextureAlignment)});
  });
}

} // namespace waste::driver
