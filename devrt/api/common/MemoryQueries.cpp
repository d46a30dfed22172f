// Calls that describe memory.
#include "devrt/api/common/Call.h"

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

cudaError_t api::memGetInfo(size_t *FreeBytes, size_t *TotalBytes) {
  return callOnDevice([&] {
    // Either may be null.
    give(FreeBytes, memory::freeDeviceMemory(device::current()));
    give(TotalBytes, memory::deviceMemory());
    return cudaSuccess;
  });
}

cudaError_t api::pointerGetAttributes(cudaPointerAttributes *Attributes, const void *Pointer) {
  return give(Attributes, attributesOf(const_cast<void *>(Pointer)));
}

cudaError_t api::hostGetDevicePointer(void **DevicePointer, void *HostPointer, unsigned Flags) {
  return callOnDevice([&] {
    const std::optional<memory::Allocation> Known = allocationAt(HostPointer);
    return Flags == 0 && Known && Known->isPageLocked() ? give(DevicePointer, HostPointer)
                                                        : cudaErrorInvalidValue;
  });
}

cudaError_t api::hostGetFlags(unsigned *Flags, void *HostPointer) {
  return callOnDevice([&] {
    const std::optional<memory::Allocation> Known = allocationAt(HostPointer);
    return Known && Known->isPageLocked() ? give(Flags, Known->Flags) : cudaErrorInvalidValue;
  });
}
