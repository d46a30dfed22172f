// Calls that allocate, register and free memory.
#include "devrt/api/common/Call.h"

#include "devrt/api/common/Mpi.h"
#include "devrt/base/report/HostFinding.h"
#include "devrt/core/device/Properties.h"
#include "devrt/core/graph/GraphMemory.h"
#include "devrt/core/stream/Capture.h"
#include "devrt/core/stream/Pool.h"
#include "devrt/core/stream/Scheduler.h"
#include "devrt/memory/Describe.h"
#include "devrt/memory/Memory.h"

#include <algorithm>
#include <initializer_list>

using namespace waste;
using namespace waste::api;
using memory::Origin;

namespace {

cudaError_t allocate(void **Result, size_t Size, Origin From, unsigned Flags = 0) {
  if (!Result)
    return cudaErrorInvalidValue;
  if (Size == 0)
    return give(Result, nullptr);
  if (const cudaError_t Error = stream::refuseIfUnsafeForCapture())
    return Error;
  makeMpiTakeDevicePointers();
  *Result = memory::pointerTo(memory::allocate({.Range = {0, Size, nullptr, false},
                                                .From = From,
                                                .Flags = Flags,
                                                .OwnedBy = &device::context()}));
  return *Result ? cudaSuccess : cudaErrorMemoryAllocation;
}

size_t saturatingProduct(size_t Left, size_t Right) {
  size_t Product = 0;
  return __builtin_mul_overflow(Left, Right, &Product) ? SIZE_MAX : Product;
}

cudaError_t allocateRows(void **Result, size_t *Pitch, size_t Width, size_t Rows) {
  if (!Pitch)
    return cudaErrorInvalidValue;
  *Pitch = Rows == 0
               ? 0
               : std::max(Width, memory::roundUp(Width, device::properties().textureAlignment));
  return allocate(Result, saturatingProduct(*Pitch, Rows), Origin::Device);
}

void reportBadRelease(const std::string &Call, uint64_t Address) {
  const std::optional<memory::Allocation> Near = memory::findNearest(Address);
  std::vector<report::Note> Notes = memory::noteOrigin(Address);
  if (!Near || Near->Range.Begin != Address)
    return report::submitFromHost(report::Kind::InvalidFree,
                                  Call + " is given a pointer " + memory::describePlace(Address),
                                  Notes);
  if (!Near->IsFreed)
    Notes.push_back({{}, memory::howToRelease(*Near)});
  report::submitFromHost(report::Kind::InvalidFree, Call + " is given " + memory::describe(*Near),
                         Notes);
}

/// Queued work may use the memory, so this waits for the context, as a GPU does for all but a
/// pool's.
cudaError_t release(const char *Call, const void *Pointer, std::initializer_list<Origin> Origins) {
  if (stream::freeToPool(Pointer))
    return cudaSuccess;
  if (const cudaError_t Error = stream::Scheduler::get().waitForAll(device::context()))
    return Error;
  const uint64_t Address = memory::addressOf(Pointer);
  if (const auto Old = memory::findAllocation(Address);
      Old && (Old->OwnedBy ? Old->OwnedBy != &device::context() : Old->Device != device::current()))
    stream::Scheduler::get().waitForAll(Old->Device);
  if (const std::optional<cudaError_t> OfGraph = graph::freeBlock(Pointer, nullptr))
    return *OfGraph;
  if (std::ranges::any_of(Origins, [&](Origin From) { return memory::release(Address, From); }))
    return cudaSuccess;
  reportBadRelease(Call, Address);
  return cudaErrorInvalidValue;
}

} // namespace

cudaError_t api::allocateMemory(void **Pointer, size_t Size) {
  return callOnDevice([&] { return allocate(Pointer, Size, Origin::Device); });
}

cudaError_t api::mallocPitch(void **Pointer, size_t *Pitch, size_t Width, size_t Height) {
  return callOnDevice([&] { return allocateRows(Pointer, Pitch, Width, Height); });
}

cudaError_t api::malloc3D(cudaPitchedPtr *Pointer, cudaExtent Extent) {
  return callOnDevice([&] {
    if (!Pointer)
      return cudaErrorInvalidValue;
    Pointer->xsize = Extent.width;
    Pointer->ysize = Extent.height;
    return allocateRows(&Pointer->ptr, &Pointer->pitch, Extent.width,
                        saturatingProduct(Extent.height, Extent.depth));
  });
}

cudaError_t api::mallocManaged(void **Pointer, size_t Size, unsigned Flags) {
  return callOnDevice([&] {
    if (device::properties().managedMemory == 0)
      return cudaErrorNotSupported;
    if (Flags != cudaMemAttachGlobal && Flags != cudaMemAttachHost)
      return cudaErrorInvalidValue;
    return allocate(Pointer, Size, Origin::Managed);
  });
}

cudaError_t api::freeMemory(void *Pointer) {
  return callOutsideCapture([&] {
    return Pointer ? release("cudaFree", Pointer, {Origin::Device, Origin::Managed}) : cudaSuccess;
  });
}

cudaError_t api::mallocHost(void **Pointer, size_t Size) {
  return hostAlloc(Pointer, Size, cudaHostAllocDefault);
}

cudaError_t api::hostAlloc(void **Pointer, size_t Size, unsigned Flags) {
  return callOnDevice([&] {
    if (!hasOnly(Flags, cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined))
      return cudaErrorInvalidValue;
    return allocate(Pointer, Size, Origin::Pinned, Flags | cudaHostAllocMapped);
  });
}

cudaError_t api::freeHost(void *Pointer) {
  return callOutsideCapture(
      [&] { return Pointer ? release("cudaFreeHost", Pointer, {Origin::Pinned}) : cudaSuccess; });
}

cudaError_t api::hostRegister(void *Pointer, size_t Size, unsigned Flags) {
  return callOutsideCapture([&] {
    constexpr unsigned KnownFlags = cudaHostRegisterPortable | cudaHostRegisterMapped |
                                    cudaHostRegisterIoMemory | cudaHostRegisterReadOnly;
    const uint64_t Address = memory::addressOf(Pointer);
    if (!hasOnly(Flags, KnownFlags) || !memory::isHostMemory(Address, Size))
      return cudaErrorInvalidValue;
    const memory::Region Range{Address, Size, nullptr, (Flags & cudaHostRegisterReadOnly) != 0};
    const unsigned AllocFlags = (Flags & cudaHostRegisterPortable) | cudaHostAllocMapped;
    if (memory::borrow({.Range = Range,
                        .From = Origin::Registered,
                        .Flags = AllocFlags,
                        .OwnedBy = &device::context()}))
      return cudaSuccess;
    const std::optional<memory::Allocation> Known = memory::findAllocation(Address);
    return Known && Known->From != Origin::Registered ? cudaErrorInvalidValue
                                                      : cudaErrorHostMemoryAlreadyRegistered;
  });
}

cudaError_t api::hostUnregister(void *Pointer) {
  return callOutsideCapture([&] {
    if (Pointer && !memory::findRegion(memory::addressOf(Pointer)))
      return cudaErrorHostMemoryNotRegistered;
    return release("cudaHostUnregister", Pointer, {Origin::Registered});
  });
}
