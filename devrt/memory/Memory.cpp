#include "devrt/memory/Memory.h"

#include "devrt/base/options/Devices.h"
#include "devrt/base/platform/Pages.h"
#include "devrt/memory/AddressArena.h"
#include "devrt/memory/Backing.h"
#include "devrt/memory/Capacity.h"
#include "devrt/memory/DeviceHeap.h"
#include "devrt/memory/Hints.h"
#include "devrt/memory/HostRanges.h"
#include "devrt/memory/Interprocess.h"
#include "devrt/memory/Owner.h"
#include "devrt/memory/Padding.h"
#include "devrt/memory/SharedPages.h"
#include "devrt/memory/WrittenBytes.h"

#include <algorithm>
#include <array>
#include <cassert>
#include <mutex>
#include <set>

namespace waste::memory {
namespace {

// Linux places programs, libraries, heaps and stacks far above or below these addresses, and so
// does AddressSanitizer. They stay unmapped without being reserved, except that ThreadSanitizer
// keeps its own tables there.
constexpr uint64_t GlobalBase = 0x3000'0000'0000;
constexpr uint64_t HeapBase = 0x4000'0000'0000;

struct State {
  AddressArena Global{GlobalBase, /*SlotSizeLog2=*/22, /*SlotCount=*/size_t{1} << 22};
  DeviceHeap Heap{HeapBase};
  HostRanges Host;
  std::atomic<void (*)(const Region &)> HeapWatcher = nullptr;

  /// Orders all changes but the heap's. It has a cache line apart from what look-ups read.
  alignas(64) std::mutex Lock;
  Backing Real;
  std::array<uint64_t, MostDevices> GlobalUsed{};
  std::set<uint64_t> Synchronous;
  ExposedPadding Exposed;
  std::atomic<bool> WereAnyExposed = false;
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
  // Where the address is the real one, the gap that catches an overrun must be real too.
  const uint64_t Gap = Block.isDeviceOnly() ? 1 : 2 * Backing::Alignment;
  return roundUp(leadOf(Block) + Block.Range.Size + std::max(Gap, paddingOf(Block)),
                 alignmentOf(Block));
}

/// The total that Block counts towards, if any.
uint64_t *usageOf(State &All, const Allocation &Block) {
  if (!Block.isDeviceOnly() || Block.isBorrowed())
    return nullptr;
  return &All.GlobalUsed[Block.Device];
}

bool hasRoomFor(State &All, const Allocation &New) {
  if (New.Range.Size > machineMemory())
    return false;
  const uint64_t *Used = usageOf(All, New);
  return !Used || *Used + New.Range.Size <= deviceMemory();
}

/// Sets Range.Memory, and Range.Begin if the host can use the memory.
bool obtainMemory(State &All, Allocation &New) {
  TwoViews Views{};
  // A second view lets the host's be guarded, with faults at which a debugger would stop.
  if (!New.isDeviceOnly() && (runOptions().Checks & CheckSync) != 0 && !runOptions().IsDebugged)
    Views = mapTwice(realSizeOf(New));
  if (!Views.ForDevice)
    Views.ForHost = Views.ForDevice = All.Real.obtain(realSizeOf(New), startsOnPage(New));
  if (!Views.ForDevice)
    return false;
  New.Range.Begin = addressOf(Views.ForHost + leadOf(New));
  New.Range.Memory = Views.ForDevice + leadOf(New);
  return true;
}

void giveBackMemory(State &All, const Allocation &Old) {
  char *Block = Old.Range.Memory - leadOf(Old);
  if (!Old.isDeviceOnly() && Old.Range.Begin != addressOf(Old.Range.Memory))
    return retire({static_cast<char *>(pointerTo(Old.Range.Begin - leadOf(Old))), Block},
                  realSizeOf(Old));
  All.Real.giveBack(Block, realSizeOf(Old));
}

/// Whole lines leave no slivers between the allocations.
uint64_t roomForWrittenBytes(const Region &Range) {
  return roundUp(WrittenBytes::roomFor(Range.Size), Backing::Line);
}

/// Variables start with a value, and the host writes pinned and managed memory unseen.
void obtainWrittenBytes(State &All, Allocation &New) {
  if ((runOptions().Checks & CheckInit) && (New.From == Origin::Device || New.From == Origin::Pool))
    New.Range.Written =
        reinterpret_cast<uint64_t *>(All.Real.obtain(roomForWrittenBytes(New.Range)));
}

void giveBackWrittenBytes(State &All, const Region &Old) {
  if (Old.Written)
    All.Real.giveBack(reinterpret_cast<char *>(Old.Written), roomForWrittenBytes(Old));
}

uint64_t giveDeviceAddress(State &All, Allocation New) {
  obtainWrittenBytes(All, New);
  const uint64_t Begin = All.Global.add(New);
  if (Begin == 0)
    giveBackWrittenBytes(All, New.Range);
  return Begin;
}

uint64_t giveAddress(State &All, const Allocation &New) {
  if (New.isDeviceOnly())
    return giveDeviceAddress(All, New);
  return All.Host.add(New) ? New.Range.Begin : 0;
}

/// Kernels that are checked cannot write padding, but host code always can.
bool isExposed(const Allocation &Block) {
  return paddingOf(Block) != 0 &&
         (!Block.isDeviceOnly() || (runOptions().Checks & CheckMemory) == 0);
}

/// Variables are placed behind the program's back.
report::CallSite callerOf(Origin From) {
  return Allocation{.From = From}.isVariable() ? report::CallSite() : report::CallSite::here();
}

void stamp(Allocation &New) {
  assert(New.From != Origin::Heap && "DeviceHeap makes those");
  if (New.OwnedBy)
    New.Device = New.OwnedBy->Device;
  New.AllocatedAt = callerOf(New.From);
  if (New.isManaged())
    New.Advice = std::make_shared<PageHints>();
}

/// Returns Begin, which is 0 if the allocation has failed.
uint64_t noteOwner(Owner *Own, uint64_t Begin) {
  if (Own && Begin != 0)
    Own->Live.insert(Begin);
  return Begin;
}

} // namespace

uint64_t allocate(Allocation New) {
  stamp(New);
  State &All = state();
  const std::lock_guard Guard(All.Lock);
  if (!hasRoomFor(All, New) || !obtainMemory(All, New))
    return 0;
  paintPadding(New);
  const uint64_t Begin = giveAddress(All, New);
  if (Begin == 0) {
    giveBackMemory(All, New);
    return 0;
  }
  if (uint64_t *Used = usageOf(All, New))
    *Used += New.Range.Size;
  if (isExposed(New)) {
    New.Range.Begin = Begin;
    All.Exposed.add(New.Range);
    All.WereAnyExposed = true;
  }
  return noteOwner(New.OwnedBy, Begin);
}

bool borrow(Allocation New) {
  stamp(New);
  State &All = state();
  const std::lock_guard Guard(All.Lock);
  if (New.From != Origin::Mapped)
    New.Range.Memory = static_cast<char *>(pointerTo(New.Range.Begin));
  return All.Host.add(New) && noteOwner(New.OwnedBy, New.Range.Begin) != 0;
}

uint64_t adopt(Allocation New) {
  stamp(New);
  State &All = state();
  const std::lock_guard Guard(All.Lock);
  return noteOwner(New.OwnedBy, giveDeviceAddress(All, New));
}

bool release(uint64_t Begin, Origin From) {
  assert(From != Origin::Heap && "freeToHeap releases those");
  const std::optional<Allocation> Old = findNearest(Begin);
  if (!Old || Old->IsFreed || Old->From != From || Old->Range.Begin != Begin)
    return false;
  const report::CallSite Site = callerOf(From);
  if (From == Origin::Device)
    discardExported(Old->Range);
  State &All = state();
  std::unique_lock Guard(All.Lock);
  if (findNearest(Begin)->IsFreed)
    return false;
  const std::optional<Damage> Found = repairPadding(*Old);
  if (All.Global.covers(Begin))
    All.Global.markFreed(Begin, Site);
  else
    All.Host.markFreed(Begin, Site);
  All.Exposed.remove(Begin);
  All.Synchronous.erase(Begin);
  if (Old->OwnedBy)
    Old->OwnedBy->Live.erase(Begin);
  if (!Old->isBorrowed())
    giveBackMemory(All, *Old);
  giveBackWrittenBytes(All, Old->Range);
  if (uint64_t *Used = usageOf(All, *Old))
    *Used -= Old->Range.Size;
  Guard.unlock();
  if (Found)
    reportDamage(*Found);
  return true;
}

std::vector<Allocation> listAllocations() {
  State &All = state();
  const std::lock_guard Guard(All.Lock);
  std::vector<Allocation> List = All.Heap.listLive();
  for (const auto &Live : {All.Global.listLive(), All.Host.listLive()})
    for (const uint64_t Begin : Live)
      List.push_back(*findNearest(Begin));
  return List;
}

void releaseAll(Owner &Own) {
  std::unique_lock Guard(state().Lock);
  const std::set<uint64_t> InOrder(Own.Live.begin(), Own.Live.end());
  Guard.unlock();
  for (const uint64_t Begin : InOrder)
    if (const std::optional<Allocation> Old = findNearest(Begin))
      release(Begin, Old->From);
  state().Heap.releaseAll(Own);
}

static void verifyPaddingOf(size_t MostAllocations) {
  State &All = state();
  if (!All.WereAnyExposed)
    return;
  std::vector<Damage> Damages;
  std::unique_lock Guard(All.Lock);
  for (const uint64_t Begin : All.Exposed.findDamaged(MostAllocations))
    if (std::optional<Damage> Found = repairPadding(*findNearest(Begin)))
      Damages.push_back(std::move(*Found));
  Guard.unlock();
  std::ranges::for_each(Damages, reportDamage);
}

void verifyPadding() {
  constexpr size_t MostAtOnce = 64;
  verifyPaddingOf(MostAtOnce);
}

void verifyAllPadding() { verifyPaddingOf(SIZE_MAX); }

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
  return state().Global.covers(Address) || state().Heap.covers(Address) ||
         Address - MappedAddresses < MappedAddressCount;
}

bool isHostMemory(uint64_t Address, uint64_t Size) {
  return Size != 0 && Size <= PTRDIFF_MAX && !isDeviceAddress(Address) &&
         platform::isMapped(Address, Size);
}

uint64_t freeDeviceMemory(int Device) {
  const std::lock_guard Guard(state().Lock);
  return deviceMemory() - state().GlobalUsed[Device];
}

uint64_t heapLimit(const Owner &Own) { return state().Heap.limit(Own); }

bool setHeapLimit(Owner &Own, uint64_t Bytes) { return state().Heap.setLimit(Own, Bytes); }

bool isSynchronous(uint64_t Begin) {
  const std::lock_guard Guard(state().Lock);
  return state().Synchronous.contains(Begin);
}

void setSynchronous(uint64_t Begin, bool IsWanted) {
  const std::lock_guard Guard(state().Lock);
  if (IsWanted)
    state().Synchronous.insert(Begin);
  else
    state().Synchronous.erase(Begin);
}

uint64_t allocateFromHeap(Owner &Own, uint64_t Size) {
  return state().Heap.allocate(Own, std::max<uint64_t>(Size, 1));
}

bool freeToHeap(uint64_t Address) {
  const std::optional<Region> Block = state().Heap.release(Address);
  if (const auto Watcher = state().HeapWatcher.load(); Block && Watcher)
    Watcher(*Block);
  return Block.has_value();
}

bool isHeapAddress(uint64_t Address) { return state().Heap.covers(Address); }

void watchHeap(void (*OnFree)(const Region &)) { state().HeapWatcher = OnFree; }

} // namespace waste::memory
