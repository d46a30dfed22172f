// Entry points that choose and describe devices. They work even after a kernel has failed.
#include "devrt/api/Call.h"

#include "devrt/device/Properties.h"
#include "devrt/stream/Stream.h"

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
cudaError_t cudaGetDeviceCount(int *Count) { return remember(give(Count, device::count())); }
cudaError_t cudaGetDevice(int *Device) { return remember(give(Device, device::current())); }

cudaError_t cudaSetDevice(int Device) {
  return callAbout(Device, [&] {
 device::choose(Device);
 return cudaSuccess; });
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
    const cudaDeviceProp &Own = device::properties(Device);
    std::snprintf(Text, Size, "%04X:%02X:%02X.0", Own.pciDomainID, Own.pciBusID, Own.pciDeviceID);
    return cudaSuccess;
  });
}

cudaError_t cudaDeviceGetStreamPriorityRange(int *Least, int *Greatest) {
  // Either may be null.
  give(Least, stream::Stream::LeastPriority);
  give(Greatest, stream::Stream::GreatestPriority);
  return cudaSuccess;
}

// The one device has no peer, and is not its own.

cudaError_t cudaDeviceCanAccessPeer(int *CanAccess, int Device, int Peer) {
  return callAbout(
      Device, [&] { return device::exists(Peer) ? give(CanAccess, 0) : cudaErrorInvalidDevice; });
}

cudaError_t cudaDeviceGetP2PAttribute(int * /*Value*/, cudaDeviceP2PAttr /*Attribute*/,
                                      int /*Device*/, int /*Peer*/) {
  return remember(cudaErrorInvalidDevice);
}

cudaError_t cudaDeviceEnablePeerAccess(int Peer, unsigned /*Flags*/) {
  return callAbout(Peer, [] { return cudaErrorPeerAccessUnsupported; });
}

cudaError_t cudaDeviceDisablePeerAccess(int Peer) {
  return callAbout(Peer, [] { return cudaErrorPeerAccessNotEnabled; });
}
