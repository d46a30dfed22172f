// Calls that describe devices. They work even after a kernel has failed.
#include "devrt/api/common/Call.h"

#include "devrt/core/device/Properties.h"
#include "devrt/core/stream/Stream.h"
#include "headers/cuda.h"

#include <cstdio>

using namespace waste;
using namespace waste::api;

template <class Function> static cudaError_t callAbout(int Device, Function Body) {
  return device::exists(Device) ? Body() : cudaErrorInvalidDevice;
}

cudaError_t api::driverGetVersion(int *Version) { return give(Version, CUDART_VERSION); }
cudaError_t api::getDeviceCount(int *Count) { return give(Count, device::visibleCount()); }
cudaError_t api::getDeviceProperties(cudaDeviceProp *Properties, int Device) {
  return callAbout(Device, [&] { return give(Properties, device::properties(Device)); });
}

cudaError_t api::deviceGetAttribute(int *Value, cudaDeviceAttr Attribute, int Device) {
  return callAbout(Device, [&] {
    // The driver API names more attributes, which a GPU also gives by number through the other.
    switch (const int Number = Attribute) {
    case CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED:
    case CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR_SUPPORTED:
    case CU_DEVICE_ATTRIBUTE_CAN_USE_64_BIT_STREAM_MEM_OPS:
    case CU_DEVICE_ATTRIBUTE_CAN_USE_STREAM_WAIT_VALUE_NOR:
      return give(Value, device::properties(Device).major >= 5);
    default:
      if (Number <= 0 || Number >= CU_DEVICE_ATTRIBUTE_MAX)
        return cudaErrorInvalidValue;
      // The rest of them are features that we lack.
      return give(Value, device::attribute(Attribute, Device).value_or(0));
    }
  });
}

cudaError_t api::deviceGetPCIBusId(char *Text, int Size, int Device) {
  return callAbout(Device, [&] {
    if (!Text || Size <= 0)
      return cudaErrorInvalidValue;
    std::snprintf(Text, Size, "%s", device::busIdAt(device::placeOf(Device)).c_str());
    return cudaSuccess;
  });
}

cudaError_t api::deviceGetByPCIBusId(int *Device, const char *Id) {
  const std::optional<int> Found = Id ? device::findByBusId(Id) : std::nullopt;
  if (!Found)
    return cudaErrorInvalidValue;
  const int Ordinal = device::ordinalAt(*Found);
  return callAbout(Ordinal, [&] { return give(Device, Ordinal); });
}

cudaError_t api::deviceGetStreamPriorityRange(int *Least, int *Greatest) {
  // Either may be null.
  give(Least, stream::Stream::LeastPriority);
  give(Greatest, stream::Stream::GreatestPriority);
  return cudaSuccess;
}
