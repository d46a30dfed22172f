// Entry points that describe memory.
#include "devrt/api/runtime/Call.h"

#include "devrt/memory/Capacity.h"
#include "devrt/memory/Memory.h"

using namespace waste;
using namespace waste::api;

namespace {

std::optional<memory::Allocation> allocationAt(const void *Pointer) {
  return memory::findAllocation(memory::addressOf(Pointer));
}

cudaPointerAttributes attributesOf(void *Pointer) {
  const std::optional<memory::Allocation> Known = allocationAt(Pointer);
  if (!Known)
    return {cudaMemoryTypeUnregistered, cudaInvalidDeviceId, nullptr, Pointer, {}};
  if (Known->isDeviceOnly())
    return {cudaMemoryTypeDevice, Known->Device, Pointer, nullptr, {}};
  return {Known->isManaged() ? cudaMemoryTypeManaged : cudaMemoryTypeHost,
          Known->Device,
          Pointer,
          Pointer,
          {}};
}

} // namespace

cudaError_t cudaMemGetInfo(size_t *FreeBytes, size_t *TotalBytes) {
  return callOnDevice([&] {
    // Either may be null.
    give(FreeBytes, memory::freeDeviceMemory());
    give(TotalBytes, memory::deviceMemory());
    return cudaSuccess;
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes *Attributes, const void *Pointer) {
  return call([&] { return give(Attributes, attributesOf(const_cast<void *>(Pointer))); });
}

cudaError_t cudaHostGetDevicePointer(void **DevicePointer, void *HostPointer, unsigned Flags) {
  return callOnDevice([&] {
    const std::optional<memory::Allocation> Known = allocationAt(HostPointer);
    return Flags == 0 && Known && Known->isPageLocked() ? give(DevicePointer, HostPointer)
                                                        : cudaErrorInvalidValue;
  });
}

cudaError_t cudaHostGetFlags(unsigned *Flags, void *HostPointer) {
  return callOnDevice([&] {
    const std::optional<memory::Allocation> Known = allocationAt(HostPointer);
    return Known && Known->isPageLocked() ? give(Flags, Known->Flags) : cudaErrorInvalidValue;
  });
}
