// Calls for hints about managed memory. It never migrates here, so a hint is only kept for
// the program to read back.
#include "devrt/api/common/Handles.h"

#include "devrt/core/device/Properties.h"
#include "devrt/memory/Hints.h"
#include "devrt/memory/Memory.h"

#include <bit>
#include <span>

using namespace waste;
using namespace waste::api;
using memory::Hints;

namespace {

std::optional<memory::Allocation> findManaged(const void *Pointer, size_t Size) {
  const uint64_t Address = memory::addressOf(Pointer);
  std::optional<memory::Allocation> Known = memory::findAllocation(Address);
  if (Size == 0 || !Known || !Known->isManaged() || !memory::contains(Known->Range, Address, Size))
    return std::nullopt;
  return Known;
}

cudaError_t changeHints(const void *Pointer, size_t Size,
                        const std::function<void(Hints &)> &Edit) {
  const std::optional<memory::Allocation> Known = findManaged(Pointer, Size);
  if (Known)
    Known->Advice->change(memory::addressOf(Pointer) - Known->Range.Begin, Size, Edit);
  return require(Known.has_value());
}

bool hasKnownType(cudaMemLocation Location) {
  return Location.type != cudaMemLocationTypeInvalid &&
         isAtMost(Location.type, cudaMemLocationTypeHostNumaCurrent);
}

/// A device's number, cudaCpuDeviceId or cudaInvalidDeviceId.
int8_t numberOf(cudaMemLocation Location) {
  if (Location.type != cudaMemLocationTypeDevice)
    return cudaCpuDeviceId;
  return static_cast<int8_t>(device::exists(Location.id) ? Location.id : cudaInvalidDeviceId);
}

cudaMemLocationType typeOf(int Number) {
  if (Number == cudaInvalidDeviceId)
    return cudaMemLocationTypeInvalid;
  return Number == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice;
}

cudaError_t advise(const void *Pointer, size_t Size, cudaMemoryAdvise Advice,
                   cudaMemLocation Location) {
  const int8_t Number = numberOf(Location);
  const bool Sets = Advice % 2 == 1;
  auto Change = [&](const auto &Edit) { return changeHints(Pointer, Size, Edit); };
  switch (Advice) {
  case cudaMemAdviseSetReadMostly:
  case cudaMemAdviseUnsetReadMostly:
    return Change([&](Hints &Page) { Page.IsReadMostly = Sets; });
  case cudaMemAdviseSetPreferredLocation:
  case cudaMemAdviseUnsetPreferredLocation:
    if (Sets && Number == cudaInvalidDeviceId)
      return cudaErrorInvalidValue;
    return Change([&](Hints &Page) { Page.Preferred = Sets ? Number : Hints::Nowhere; });
  case cudaMemAdviseSetAccessedBy:
  case cudaMemAdviseUnsetAccessedBy:
    if (Number == cudaInvalidDeviceId || Location.type > cudaMemLocationTypeHost)
      return cudaErrorInvalidValue;
    return Change([&](Hints &Page) {
      const uint32_t Bit = Hints::bitOf(Number);
      Page.AccessedBy = Sets ? Page.AccessedBy | Bit : Page.AccessedBy & ~Bit;
    });
  default:
    return cudaErrorInvalidValue;
  }
}

cudaError_t prefetch(const void *Pointer, size_t Size, cudaMemLocation Location) {
  const int8_t Number = numberOf(Location);
  if (!hasKnownType(Location))
    return cudaErrorInvalidValue;
  if (Number == cudaInvalidDeviceId || device::properties().concurrentManagedAccess == 0)
    return cudaErrorInvalidDevice;
  return changeHints(Pointer, Size, [&](Hints &Page) { Page.LastPrefetch = Number; });
}

void listAccessors(uint32_t Bits, std::span<int> List) {
  for (int &Entry : List) {
    const int Bit = std::countr_zero(Bits);
    Entry = Bits == 0 ? cudaInvalidDeviceId : Bit == MostDevices ? cudaCpuDeviceId : Bit;
    Bits &= Bits - 1;
  }
}

cudaError_t readAttribute(void *Data, size_t DataSize, cudaMemRangeAttribute Attribute,
                          const void *Pointer, size_t Size) {
  const std::optional<memory::Allocation> Known = findManaged(Pointer, Size);
  const std::span Results(static_cast<int *>(Data), DataSize / sizeof(int));
  if (!Known || !Data || Results.empty() || DataSize % sizeof(int) != 0 ||
      (Results.size() > 1 && Attribute != cudaMemRangeAttributeAccessedBy))
    return cudaErrorInvalidValue;
  const Hints Common = Known->Advice->common(memory::addressOf(Pointer) - Known->Range.Begin, Size);
  switch (Attribute) {
  case cudaMemRangeAttributeReadMostly:
    return give(Results.data(), Common.IsReadMostly);
  case cudaMemRangeAttributeAccessedBy:
    listAccessors(Common.AccessedBy, Results);
    return cudaSuccess;
  case cudaMemRangeAttributePreferredLocation:
  case cudaMemRangeAttributePreferredLocationId:
    return give(Results.data(), int{Common.Preferred});
  case cudaMemRangeAttributePreferredLocationType:
    return give(Results.data(), typeOf(Common.Preferred));
  case cudaMemRangeAttributeLastPrefetchLocation:
  case cudaMemRangeAttributeLastPrefetchLocationId:
    return give(Results.data(), int{Common.LastPrefetch});
  case cudaMemRangeAttributeLastPrefetchLocationType:
    return give(Results.data(), typeOf(Common.LastPrefetch));
  default:
    return cudaErrorInvalidValue;
  }
}

/// Calls Action with the index of each range, until it fails.
template <class Function>
cudaError_t callOnBatch(void **Pointers, const size_t *Sizes, size_t Count,
                        unsigned long long Flags, cudaStream_t Stream, Function Action) {
  return callOnStream(Stream, [&](const stream::StreamRef &Target) {
    if (const cudaError_t Refusal = stream::refuseIfCaptured(*Target))
      return Refusal;
    cudaError_t Error = require(Pointers && Sizes && Count != 0 && Flags == 0 &&
                                Target->Ordering != stream::Stream::Mode::Legacy);
    for (size_t I = 0; I < Count && Error == cudaSuccess; ++I)
      Error = Action(I);
    return Error;
  });
}

} // namespace

cudaError_t api::memAdvise(const void *Pointer, size_t Count, cudaMemoryAdvise Advice,
                           cudaMemLocation Location) {
  return callOutsideCapture([&] {
    return hasKnownType(Location) ? advise(Pointer, Count, Advice, Location)
                                  : cudaErrorInvalidValue;
  });
}

cudaError_t api::memPrefetchAsync(const void *Pointer, size_t Count, cudaMemLocation Location,
                                  unsigned Flags, cudaStream_t Stream) {
  return callOnStream(Stream, [&](const stream::StreamRef &Target) {
    if (const cudaError_t Error = stream::refuseIfCaptured(*Target))
      return Error;
    return Flags == 0 ? prefetch(Pointer, Count, Location) : cudaErrorInvalidValue;
  });
}

// Each location serves the ranges from its first one up to the next location's first.
cudaError_t api::memPrefetchBatchAsync(void **Pointers, size_t *Sizes, size_t Count,
                                       cudaMemLocation *Locations, size_t *Firsts,
                                       size_t LocationCount, unsigned long long Flags,
                                       cudaStream_t Stream) {
  size_t Started = 0;
  return callOnBatch(Pointers, Sizes, Count, Flags, Stream, [&](size_t I) {
    if (Locations && Firsts && Started < LocationCount && Firsts[Started] == I)
      ++Started;
    return Started == 0 ? cudaErrorInvalidValue
                        : prefetch(Pointers[I], Sizes[I], Locations[Started - 1]);
  });
}

// What is discarded has no defined contents, so it may as well keep the old ones.
cudaError_t api::memDiscardBatchAsync(void **Pointers, size_t *Sizes, size_t Count,
                                      unsigned long long Flags, cudaStream_t Stream) {
  return callOnBatch(Pointers, Sizes, Count, Flags, Stream, [&](size_t I) {
    return require(findManaged(Pointers[I], Sizes[I]).has_value());
  });
}

cudaError_t api::memDiscardAndPrefetchBatchAsync(void **Pointers, size_t *Sizes, size_t Count,
                                                 cudaMemLocation *Locations, size_t *Firsts,
                                                 size_t LocationCount, unsigned long long Flags,
                                                 cudaStream_t Stream) {
  return memPrefetchBatchAsync(Pointers, Sizes, Count, Locations, Firsts, LocationCount, Flags,
                               Stream);
}

cudaError_t api::memRangeGetAttribute(void *Data, size_t DataSize, cudaMemRangeAttribute Attribute,
                                      const void *Pointer, size_t Count) {
  return memRangeGetAttributes(&Data, &DataSize, &Attribute, 1, Pointer, Count);
}

cudaError_t api::memRangeGetAttributes(void **Data, size_t *DataSizes,
                                       cudaMemRangeAttribute *Attributes, size_t AttributeCount,
                                       const void *Pointer, size_t Count) {
  return callOnDevice([&] {
    cudaError_t Error = require(Data && DataSizes && Attributes && AttributeCount != 0);
    for (size_t I = 0; I < AttributeCount && Error == cudaSuccess; ++I)
      Error = readAttribute(Data[I], DataSizes[I], Attributes[I], Pointer, Count);
    return Error;
  });
}

cudaError_t api::streamAttachMemAsync(cudaStream_t Stream, void *Pointer, size_t Length,
                                      unsigned Flags) {
  return callOnStream(Stream, [&](const stream::StreamRef &Target) {
    if (const cudaError_t Error = stream::refuseIfCapturedOrUnsafe(*Target))
      return Error;
    const std::optional<memory::Allocation> Known = findManaged(Pointer, 1);
    const bool IsWhole = Known && Known->Range.Begin == memory::addressOf(Pointer) &&
                         (Length == 0 || Length == Known->Range.Size);
    const bool SuitsStream =
        Flags == cudaMemAttachGlobal || Flags == cudaMemAttachHost ||
        (Flags == cudaMemAttachSingle && Target->Ordering != stream::Stream::Mode::Legacy);
    return require(IsWhole && SuitsStream);
  });
}
