// Calls about what one device can do with the memory of another, or of the host.
#include "devrt/api/common/Call.h"

#include "devrt/core/device/Properties.h"

#include <span>

using namespace waste;
using namespace waste::api;

namespace {

bool arePeers(int Device, int Peer) {
  return Device != Peer && device::properties().unifiedAddressing != 0;
}

bool areDistinct(int Device, int Peer) {
  return device::exists(Device) && device::exists(Peer) && Device != Peer;
}

/// All memory is the CPU's, so what a kernel can do atomically it can do anywhere.
cudaError_t describeAtomics(unsigned *Capabilities, const cudaAtomicOperation *Operations,
                            unsigned Count) {
  if (!Capabilities || !Operations || Count == 0)
    return cudaErrorInvalidValue;
  for (const cudaAtomicOperation Operation : std::span(Operations, Count)) {
    if (!isAtMost(Operation, cudaAtomicOperationFloatMax))
      return cudaErrorInvalidValue;
    *Capabilities++ = Operation > cudaAtomicOperationFloatAdd
                          ? 0
                          : cudaAtomicCapabilitySigned | cudaAtomicCapabilityUnsigned |
                                cudaAtomicCapabilityReduction | cudaAtomicCapabilityScalar32 |
                                cudaAtomicCapabilityScalar64;
  }
  return cudaSuccess;
}

} // namespace

cudaError_t api::deviceCanAccessPeer(int *CanAccess, int Device, int Peer) {
  if (!device::exists(Device) || !device::exists(Peer))
    return cudaErrorInvalidDevice;
  return give(CanAccess, arePeers(Device, Peer));
}

cudaError_t api::deviceGetP2PAttribute(int *Value, cudaDeviceP2PAttr Attribute, int Device,
                                       int Peer) {
  if (!areDistinct(Device, Peer))
    return cudaErrorInvalidDevice;
  switch (Attribute) {
  case cudaDevP2PAttrAccessSupported:
  case cudaDevP2PAttrNativeAtomicSupported:
  case cudaDevP2PAttrCudaArrayAccessSupported:
    return give(Value, arePeers(Device, Peer));
  case cudaDevP2PAttrPerformanceRank:
  case cudaDevP2PAttrOnlyPartialNativeAtomicSupported:
    return give(Value, 0);
  default:
    return cudaErrorInvalidValue;
  }
}

cudaError_t api::deviceEnablePeerAccess(int Peer, unsigned Flags) {
  return callOnDevice([&] {
    if (!device::exists(Peer))
      return cudaErrorInvalidDevice;
    if (Flags != 0)
      return cudaErrorInvalidValue;
    if (!arePeers(device::current(), Peer))
      return cudaErrorPeerAccessUnsupported;
    const unsigned Before = device::context().Chosen.EnabledPeers.fetch_or(1U << Peer);
    return (Before >> Peer & 1) != 0 ? cudaErrorPeerAccessAlreadyEnabled : cudaSuccess;
  });
}

cudaError_t api::deviceDisablePeerAccess(int Peer) {
  return callOnDevice([&] {
    if (!device::exists(Peer))
      return cudaErrorInvalidDevice;
    const unsigned Before = device::context().Chosen.EnabledPeers.fetch_and(~(1U << Peer));
    return (Before >> Peer & 1) != 0 ? cudaSuccess : cudaErrorPeerAccessNotEnabled;
  });
}

cudaError_t api::deviceGetP2PAtomicCapabilities(unsigned *Capabilities,
                                                const cudaAtomicOperation *Operations,
                                                unsigned Count, int Device, int Peer) {
  return areDistinct(Device, Peer) ? describeAtomics(Capabilities, Operations, Count)
                                   : cudaErrorInvalidDevice;
}

cudaError_t api::deviceGetHostAtomicCapabilities(unsigned *Capabilities,
                                                 const cudaAtomicOperation *Operations,
                                                 unsigned Count, int Device) {
  return device::exists(Device) ? describeAtomics(Capabilities, Operations, Count)
                                : cudaErrorInvalidDevice;
}
