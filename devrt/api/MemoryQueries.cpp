// Entry points that describe memory, and hints about managed memory.
#include "devrt/api/Handles.h"

#include "devrt/device/Properties.h"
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
  return {Known->isManaged() ? cudaMemoryTypeManaged : cudaMemoryTypeHost, Known->Device, Pointer, Pointer, {}};
}

bool isManaged(const void *Pointer, size_t Size) {
  const std::optional<memory::Allocation> Known = allocationAt(Pointer);
  return Size != 0 && Known && Known->isManaged() &&
         memory::contains(Known->Range, memory::addressOf(Pointer), Size);
}

bool exists(cudaMemLocation Location) {
  if (Location.type == cudaMemLocationTypeDevice)
    return device::exists(Location.id);
  return Location.type != cudaMemLocationTypeInvalid &&
         isAtMost(Location.type, cudaMemLocationTypeHostNumaCurrent);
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

// Managed memory never migrates here, so a hint only has its arguments checked.

cudaError_t cudaMemAdvise(const void *Pointer, size_t Count, cudaMemoryAdvise Advice,
                          cudaMemLocation Location) {
  return callOnDevice([&] {
    const bool IsKnown =
        Advice >= cudaMemAdviseSetReadMostly && Advice <= cudaMemAdviseUnsetAccessedBy;
    const bool UsesLocation =
        Advice == cudaMemAdviseSetPreferredLocation || Advice >= cudaMemAdviseSetAccessedBy;
    return require(IsKnown && isManaged(Pointer, Count) && (!UsesLocation || exists(Location)));
  });
}

cudaError_t cudaMemPrefetchAsync(const void *Pointer, size_t Count, cudaMemLocation Location,
                                 unsigned Flags, cudaStream_t Stream) {
  return callOnStream(Stream, [&](const stream::StreamRef &) {
    return exists(Location) ? require(Flags == 0 && isManaged(Pointer, Count))
                            : cudaErrorInvalidDevice;
  });
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t Stream, void *Pointer, size_t Length,
                                     unsigned Flags) {
  return callOnStream(Stream, [&](const stream::StreamRef &) {
    const bool IsKnown =
        Flags == cudaMemAttachGlobal || Flags == cudaMemAttachHost || Flags == cudaMemAttachSingle;
    return require(IsKnown && isManaged(Pointer, Length == 0 ? 1 : Length));
  });
}
