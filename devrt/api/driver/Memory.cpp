// Allocates memory, and describes pointers.
#include "devrt/api/driver/Implementations.h"

#include "devrt/api/common/Contexts.h"
#include "devrt/core/stream/Pool.h"
#include "devrt/memory/Memory.h"

#include <cstring>

namespace waste::driver {
namespace {

template <class Value> cudaError_t store(void *To, Value From) {
  std::memcpy(To, static_cast<const void *>(&From),
              sizeof From); // NOLINT(bugprone-sizeof-expression)
  return cudaSuccess;
}

std::optional<memory::Region> mappingOf(uint64_t Address) {
  const std::optional<memory::Region> Mapped = findMapping(Address);
  return Mapped ? Mapped : memory::findRegion(Address);
}

/// As on a GPU, memory from a pool has none. What else has no owner is in every context.
const device::Context *contextOf(const memory::Allocation &Known) {
  if (Known.OwnedBy || Known.From == memory::Origin::Pool)
    return static_cast<const device::Context *>(Known.OwnedBy);
  return &api::contextOn(Known.Device);
}

/// Known is null for memory that CUDA does not know, whose attributes are all 0.
cudaError_t storeAttribute(void *To, CUpointer_attribute Which, uint64_t Address,
                           const memory::Allocation *Known) {
  const bool IsOnHost = Known && Known->isPageLocked();
  switch (Which) {
  case CU_POINTER_ATTRIBUTE_CONTEXT:
    return store(To, Known ? handleOf(contextOf(*Known)) : nullptr);
  case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
    return store<unsigned>(To, !Known ? 0 : IsOnHost ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE);
  case CU_POINTER_ATTRIBUTE_DEVICE_POINTER:
    return store(To, Known ? Address : 0);
  case CU_POINTER_ATTRIBUTE_HOST_POINTER:
    return store(To, Known && Known->isDeviceOnly() ? 0 : Address);
  case CU_POINTER_ATTRIBUTE_BUFFER_ID:
  case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR:
    return store(To, Known ? Known->Range.Begin : 0);
  case CU_POINTER_ATTRIBUTE_RANGE_SIZE:
    return store(To, Known ? Known->Range.Size : 0);
  case CU_POINTER_ATTRIBUTE_MAPPING_BASE_ADDR:
    return store(To, mappingOf(Address).value_or(memory::Region{}).Begin);
  case CU_POINTER_ATTRIBUTE_MAPPING_SIZE:
    return store(To, mappingOf(Address).value_or(memory::Region{}).Size);
  case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
    return store(To, Known ? Known->Device : CU_DEVICE_INVALID);
  case CU_POINTER_ATTRIBUTE_IS_MANAGED:
    return store<unsigned>(To, Known && Known->isManaged());
  case CU_POINTER_ATTRIBUTE_SYNC_MEMOPS:
    return store<unsigned>(
        To, Known && (Known->isManaged() || memory::isSynchronous(Known->Range.Begin)));
  case CU_POINTER_ATTRIBUTE_MAPPED:
    return store<unsigned>(To, Known != nullptr);
  case CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE:
    return store<unsigned>(To, Known && Known->From == memory::Origin::Device);
  case CU_POINTER_ATTRIBUTE_IS_GPU_DIRECT_RDMA_CAPABLE:
  case CU_POINTER_ATTRIBUTE_IS_HW_DECOMPRESS_CAPABLE:
    return store<unsigned>(To, 0);
  case CU_POINTER_ATTRIBUTE_ACCESS_FLAGS:
    return store<unsigned>(To, !Known                    ? CU_MEM_ACCESS_FLAGS_PROT_NONE
                               : Known->Range.IsConstant ? CU_MEM_ACCESS_FLAGS_PROT_READ
                                                         : CU_MEM_ACCESS_FLAGS_PROT_READWRITE);
  case CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE: {
    const auto Pool = Known ? stream::poolOf(memory::pointerTo(Known->Range.Begin)) : nullptr;
    return store(To, Pool ? Pool->Handle : nullptr);
  }
  default:
    return cudaErrorInvalidValue;
  }
}

cudaMemLocation locationOf(int Device) {
  return Device == CU_DEVICE_CPU ? cudaMemLocation{cudaMemLocationTypeHost, 0}
                                 : cudaMemLocation{cudaMemLocationTypeDevice, Device};
}

} // namespace

// Unlike the runtime API, this one refuses to allocate nothing.

cudaError_t allocate(void **Pointer, size_t Size) {
  return Size == 0 ? cudaErrorInvalidValue : api::allocateMemory(Pointer, Size);
}

cudaError_t allocateRows(void **Pointer, size_t *Pitch, size_t Width, size_t Height,
                         unsigned ElementSize) {
  if (Width == 0 || Height == 0 || (ElementSize != 4 && ElementSize != 8 && ElementSize != 16))
    return cudaErrorInvalidValue;
  return api::mallocPitch(Pointer, Pitch, Width, Height);
}

cudaError_t allocateManaged(void **Pointer, size_t Size, unsigned Flags) {
  return Size == 0 ? cudaErrorInvalidValue : api::mallocManaged(Pointer, Size, Flags);
}

cudaError_t getAddressRange(uint64_t *Base, size_t *Size, uint64_t Address) {
  const std::optional<memory::Region> Range = mappingOf(Address);
  if (!Range)
    return cudaErrorSymbolNotFound;
  // Either may be null.
  give(Base, Range->Begin);
  give(Size, Range->Size);
  return cudaSuccess;
}

cudaError_t getPointerAttribute(void *Value, CUpointer_attribute Which, uint64_t Address) {
  const std::optional<memory::Allocation> Known = memory::findAllocation(Address);
  if (!Value || !Known || (Which == CU_POINTER_ATTRIBUTE_HOST_POINTER && Known->isDeviceOnly()))
    return cudaErrorInvalidValue;
  return storeAttribute(Value, Which, Address, &*Known);
}

cudaError_t getPointerAttributes(unsigned Count, CUpointer_attribute *Which, void **Values,
                                 uint64_t Address) {
  const std::optional<memory::Allocation> Known = memory::findAllocation(Address);
  cudaError_t Error = api::require(Which && Values);
  for (unsigned I = 0; I < Count && Error == cudaSuccess; ++I)
    Error = Values[I] ? storeAttribute(Values[I], Which[I], Address, Known ? &*Known : nullptr)
                      : cudaErrorInvalidValue;
  return Error;
}

cudaError_t setPointerAttribute(const void *Value, CUpointer_attribute Which, uint64_t Address) {
  const std::optional<memory::Region> Range = memory::findRegion(Address);
  if (!Value || Which != CU_POINTER_ATTRIBUTE_SYNC_MEMOPS || !Range)
    return cudaErrorInvalidValue;
  // Programs pass a bool as well as an integer.
  memory::setSynchronous(Range->Begin, *static_cast<const char *>(Value) != 0);
  return cudaSuccess;
}

cudaError_t adviseForDevice(const void *Pointer, size_t Count, cudaMemoryAdvise Advice,
                            int Device) {
  return api::memAdvise(Pointer, Count, Advice, locationOf(Device));
}

cudaError_t prefetchToDevice(const void *Pointer, size_t Count, int Device, cudaStream_t Stream) {
  return api::memPrefetchAsync(Pointer, Count, locationOf(Device), 0, Stream);
}

cudaError_t exportPool(void *Shared, cudaMemPool_t Pool, cudaMemAllocationHandleType Type,
                       uint64_t Flags) {
  return api::memPoolExportToShareableHandle(Shared, Pool, Type, Flags != 0);
}

cudaError_t importPool(cudaMemPool_t *Pool, void *Shared, cudaMemAllocationHandleType Type,
                       uint64_t Flags) {
  return api::memPoolImportFromShareableHandle(Pool, Shared, Type, Flags != 0);
}

} // namespace waste::driver
