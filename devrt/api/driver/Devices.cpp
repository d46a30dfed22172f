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

// Where both APIs have an attribute, it has one number.
cudaError_t getDeviceAttribute(int *Value, CUdevice_attribute Which, int Device) {
  return withProperties(Device, [&](const cudaDeviceProp &Own) {
    switch (Which) {
    case CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED:
    case CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR_SUPPORTED:
    case CU_DEVICE_ATTRIBUTE_CAN_USE_64_BIT_STREAM_MEM_OPS:
    case CU_DEVICE_ATTRIBUTE_CAN_USE_STREAM_WAIT_VALUE_NOR:
      return give(Value, Own.major >= 5);
    default:
      if (Which == 0 || !api::isAtMost(Which, CU_DEVICE_ATTRIBUTE_MAX - 1))
        return cudaErrorInvalidValue;
      // The driver API's other attributes are features that we lack.
      return give(Value, device::attribute(static_cast<cudaDeviceAttr>(Which), Device).value_or(0));
    }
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
