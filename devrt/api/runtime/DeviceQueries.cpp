// Entry points that choose and describe devices. They work even after a kernel has failed.
#include "devrt/api/runtime/Call.h"

#include "devrt/api/runtime/RuntimeUse.h"
#include "devrt/core/device/Properties.h"
#include "devrt/core/stream/Stream.h"

#include <algorithm>
#include <cstddef>
#include <cstdio>
#include <cstring>

using namespace waste;
using namespace waste::api;

template <class Function> static cudaError_t callAbout(int Device, Function Body) {
  return call([&] { return device::exists(Device) ? Body() : cudaErrorInvalidDevice; });
}

cudaError_t cudaDriverGetVersion(int *Version) { return remember(give(Version, CUDART_VERSION)); }
cudaError_t cudaRuntimeGetVersion(int *Version) { return remember(give(Version, CUDART_VERSION)); }
cudaError_t cudaGetDeviceCount(int *Count) { return remember(give(Count, device::visibleCount())); }
cudaError_t cudaGetDevice(int *Device) { return remember(give(Device, device::current())); }

cudaError_t cudaSetDevice(int Device) {
  return callAbout(Device, [&] {
    device::choose(Device);
    noteRuntimeUse();
    return cudaSuccess;
  });
}

// No device is ever busy, so the first choice is granted.
cudaError_t cudaSetValidDevices(int *Devices, int Count) {
  if (Count < 0 || (Count != 0 && !Devices))
    return remember(cudaErrorInvalidValue);
  if (!std::all_of(Devices, Devices + Count, device::exists))
    return remember(cudaErrorInvalidDevice);
  return Count == 0 ? cudaSuccess : cudaSetDevice(Devices[0]);
}

cudaError_t cudaInitDevice(int Device, unsigned DeviceFlags, unsigned Flags) {
  return callAbout(Device, [&] {
    const device::Scope OnDevice(Device);
    return Flags == cudaInitDeviceFlagsAreValid ? cudaSetDeviceFlags(DeviceFlags)
                                                : require(Flags == 0);
  });
}

cudaError_t cudaChooseDevice(int *Device, const cudaDeviceProp *Wanted) {
  return remember(Wanted ? give(Device, 0) : cudaErrorInvalidValue);
}

cudaError_t __wasteGetDeviceProperties(cudaDeviceProp *Properties, int Device) {
  return callAbout(Device, [&] { return give(Properties, device::properties(Device)); });
}

// For code compiled with CUDA 13's own headers, in which our extra fields are reserved.
#undef cudaGetDeviceProperties
WASTE_EXPORT cudaError_t cudaGetDeviceProperties(cudaDeviceProp *Properties, int Device) {
  constexpr size_t Reserved = offsetof(cudaDeviceProp, reserved);
  const cudaError_t Error = __wasteGetDeviceProperties(Properties, Device);
  if (Error == cudaSuccess)
    std::memset(reinterpret_cast<char *>(Properties) + Reserved, 0, sizeof *Properties - Reserved);
  return Error;
}

cudaError_t cudaDeviceGetAttribute(int *Value, cudaDeviceAttr Attribute, int Device) {
  return callAbout(Device, [&] {
    const std::optional<int> Found = device::attribute(Attribute, Device);
    return Found ? give(Value, *Found) : cudaErrorInvalidValue;
  });
}

cudaError_t cudaDeviceGetPCIBusId(char *Text, int Size, int Device) {
  return callAbout(Device, [&] {
    if (!Text || Size <= 0)
      return cudaErrorInvalidValue;
    std::snprintf(Text, Size, "%s", device::busIdAt(device::placeOf(Device)).c_str());
    return cudaSuccess;
  });
}

cudaError_t cudaDeviceGetByPCIBusId(int *Device, const char *Id) {
  const std::optional<int> Found = Id ? device::findByBusId(Id) : std::nullopt;
  if (!Found)
    return remember(cudaErrorInvalidValue);
  const int Ordinal = device::ordinalAt(*Found);
  return callAbout(Ordinal, [&] { return give(Device, Ordinal); });
}

cudaError_t cudaDeviceGetStreamPriorityRange(int *Least, int *Greatest) {
  // Either may be null.
  give(Least, stream::Stream::LeastPriority);
  give(Greatest, stream::Stream::GreatestPriority);
  return cudaSuccess;
}
