#include "devrt/memory/Memory.h"

#include "devrt/memory/AddressArena.h"
#include "devrt/memory/Backing.h"
#include "devrt/memory/Capacity.h"
#include "devrt/memory/HostRanges.h"

#include <algorithm>
#include <mutex>
#include <sys/mman.h>
#include <unistd.h>

namespace waste::memory {
namespace {

// Linux places programs, libraries, heaps and stacks far above or below these addresses, and so
// does AddressSanitizer. They stay unmapped without being reserved.
constexpr uint64_t GlobalBase = 0x3000'0000'0000;
constexpr uint64_t HeapBase = 0x4000'0000'0000;

constexpr uint64_t DefaultHeapLimit = uint64_t{8} << 20;

struct State {
  AddressArena Global{GlobalBase, /*SlotSizeLog2=*/22, /*SlotCount=*/size_t{1} << 22};
  AddressArena Heap{HeapBase, /*SlotSizeLog2=*/12, /*SlotCount=*/size_t{1} << 24};
  HostRanges Host;

  /// Orders all changes. It has a cache line apart from what look-ups read.
  alignas(64) std::mutex Lock;
  Backing Real;
  uint64_t GlobalUsed = 0, HeapUsed = 0;
  uint64_t HeapLimit = DefaultHeapLimit;
};

State &state() {
  static State &TheState = *new State;
  return TheState;
}

/// Calls Action with whichever of the three tables would know Address.
template <class Function> auto withTableFor(uint64_t Address, Function Action) {
  State &All = state();
  if (All.Global.covers(Address))
    return Action(All.Global);
  if (All.Heap.covers(Address))
    return Action(All.Heap);
  return Action(All.Host);
}

uint64_t realSizeOf(const Allocation &Block) {
  if (Block.From == Origin::Heap)
    return roundUp(Block.Range.Size, 16);
  // Where the address is the real one, the gap that catches an overrun must be real too.
  const uint64_t Gap = Block.isDeviceOnly() ? 1 : 2 * Backing::Alignment;
  return roundUp(Block.Range.Size + Gap, Backing::Alignment);
}

/// The total that Block counts towards, if any.
uint64_t *usageOf(State &All, const Allocation &Block) {
  if (!Block.isDeviceOnly())
    return nullptr;
  return Block.From == Origin::Heap ? &All.HeapUsed : &All.GlobalUsed;
}

bool hasRoomFor(State &All, const Allocation &New) {
  if (New.Range.Size > machineMemory())
    return false;
  const uint64_t *Used = usageOf(All, New);
  const uint64_t Limit = New.From == Origin::Heap ? All.HeapLimit : deviceMemory();
  return !Used || *Used + New.Range.Size <= Limit;
}

uint64_t giveAddress(State &All, Allocation New) {
  if (New.isDeviceOnly())
    return (New.From == Origin::Heap ? All.Heap : All.Global).add(std::move(New));
  const uint64_t Begin = New.Range.Begin = addressOf(New.Range.Memory);
  return All.Host.add(std::move(New)) ? Begin : 0;
}

void releaseLocked(State &All, const Allocation &Old) {
  withTableFor(Old.Range.Begin, [&](auto &Table) { Table.markFreed(Old.Range.Begin); });
  if (!Old.isBorrowed())
    All.Real.giveBack(Old.Range.Memory, realSizeOf(Old));
  if (uint64_t *Used = usageOf(All, Old))
    *Used -= Old.Range.Size;
}

} // namespace

uint64_t allocate(Allocation New) {
  State &All = state();
  const std::lock_guard Guard(All.Lock);
  if (!hasRoomFor(All, New))
    return 0;
  New.Range.Memory = All.Real.obtain(realSizeOf(New));
  if (!New.Range.Memory)
    return 0;
  const uint64_t Begin = giveAddress(All, New);
  if (Begin == 0)
    All.Real.giveBack(New.Range.Memory, realSizeOf(New));
  else if (uint64_t *Used = usageOf(All, New))
    *Used += New.Range.Size;
  return Begin;
}

bool borrow(Allocation New) {
  State &All = state();
  const std::lock_guard Guard(All.Lock);
  New.Range.Memory = static_cast<char *>(pointerTo(New.Range.Begin));
  return All.Host.add(std::move(New));
}

bool release(uint64_t Begin, Origin From) {
  State &All = state();
  const std::lock_guard Guard(All.Lock);
  const std::optional<Allocation> Old = findNearest(Begin);
  if (!Old || Old->IsFreed || Old->From != From || Old->Range.Begin != Begin)
    return false;
  releaseLocked(All, *Old);
  return true;
}

void reset() {
  State &All = state();
  const std::lock_guard Guard(All.Lock);
  for (const auto &Live : {All.Global.listLive(), All.Heap.listLive(), All.Host.listLive()})
    for (const uint64_t Begin : Live)
      if (const std::optional<Allocation> Old = findNearest(Begin); Old && !Old->isVariable())
        releaseLocked(All, *Old);
  All.HeapLimit = DefaultHeapLimit;
}

std::optional<Region> findRegion(uint64_t Address) {
  return withTableFor(Address, [&](const auto &Table) { return Table.findRegion(Address); });
}

std::optional<Allocation> findNearest(uint64_t Address) {
  return withTableFor(Address, [&](const auto &Table) { return Table.findNearest(Address); });
}

std::optional<Allocation> findAllocation(uint64_t Address) {
  return findRegion(Address) ? findNearest(Address) : std::nullopt;
}

bool isDeviceAddress(uint64_t Address) {
  return state().Global.covers(Address) || state().Heap.covers(Address);
}

bool isHostMemory(uint64_t Address, uint64_t Size) {
  // With MS_ASYNC, msync does nothing but check the range.
  const uint64_t InPage = Address % getpagesize();
  return Size != 0 && Size <= PTRDIFF_MAX &&
         msync(pointerTo(Address - InPage), InPage + Size, MS_ASYNC) == 0;
}

uint64_t freeDeviceMemory() {
  const std::lock_guard Guard(state().Lock);
  return deviceMemory() - state().GlobalUsed;
}

uint64_t heapLimit() {
  const std::lock_guard Guard(state().Lock);
  return state().HeapLimit;
}

bool setHeapLimit(uint64_t Bytes) {
  State &All = state();
  const std::lock_guard Guard(All.Lock);
  if (All.HeapUsed != 0)
    return false;
  All.HeapLimit = Bytes;
  return true;
}

uint64_t allocateFromHeap(uint64_t Size) {
  return allocate(
      {.Range = {0, std::max<uint64_t>(Size, 1), nullptr, false}, .From = Origin::Heap});
}

bool freeToHeap(uint64_t Address) { return release(Address, Origin::Heap); }

} // namespace waste::memory
