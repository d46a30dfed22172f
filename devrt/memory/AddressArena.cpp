#include "devrt/memory/AddressArena.h"

#include "devrt/base/cpu/Cpu.h"
#include "devrt/base/platform/Pages.h"
#include "devrt/memory/DebugViews.h"

#include <algorithm>
#include <cstdlib>
#include <new>

namespace waste::memory {

/// A look-up takes no lock, so an entry must also outlive any look-up that overlaps its free.
constexpr size_t FreedToRememberInAll = size_t{1} << 16, LeastFreedToRemember = size_t{1} << 12;

constexpr size_t SlotsPerPage = cpu::PageSize / sizeof(void *);
/// Each discard interrupts every core that runs a worker.
constexpr size_t PagesPerDiscard = 64;

// calloc leaves the pages of so large a table untouched until they are used. Unlike a mapping of
// our own, it also shows a leak checker that the entries are in use.
AddressArena::AddressArena(uint64_t Base, unsigned SlotSizeLog2, size_t SlotCount, unsigned Peers)
    : Base(Base), SlotSizeLog2(SlotSizeLog2), SlotCount(SlotCount),
      FreedToRemember(std::max(FreedToRememberInAll / Peers, LeastFreedToRemember)),
      Table(std::calloc(SlotCount + 2 * SlotsPerPage, sizeof(void *))),
      Slots(static_cast<Entry **>(pointerTo(roundUp(addressOf(Table), cpu::PageSize)))),
      OwnedInPage(SlotCount / SlotsPerPage + 1) {
  if (!Table)
    throw std::bad_alloc();
}

AddressArena::~AddressArena() {
  for (Entry *Old : Live)
    forget(Old);
  for (Entry *Old : Freed)
    forget(Old);
  std::free(Table);
}

std::optional<Allocation> AddressArena::findNearest(uint64_t Address) const {
  const Entry *Owner = ownerOf(Address);
  if (!Owner)
    return std::nullopt;
  Allocation Result = Owner->Value;
  Result.IsFreed = Owner->IsFreed;
  if (Result.IsFreed)
    Result.FreedAt = Owner->FreedAt;
  return Result;
}

uint64_t AddressArena::add(Allocation New) {
  const uint64_t SlotSize = uint64_t{1} << SlotSizeLog2;
  const uint64_t Alignment = addressAlignment();
  const uint64_t Gap = roundUp(New.Range.Size + 1, std::max(SlotSize / 4, Alignment));
  const size_t Length = roundUp(3 * Gap + Alignment, SlotSize) / SlotSize;
  std::optional<size_t> First = findRun(NextSlot, Length);
  if (!First)
    First = findRun(0, Length);
  if (!First)
    return 0;

  New.Range.Begin = Base + *First * SlotSize + Gap + addressOf(New.Range.Memory) % Alignment;
  showToDebugger(New.Range);
  NextSlot = *First + Length;
  auto *Owner = new Entry{std::move(New), static_cast<uint32_t>(*First),
                          static_cast<uint32_t>(NextSlot), static_cast<uint32_t>(Live.size())};
  Live.push_back(Owner);
  for (size_t I = Owner->FirstSlot; I < Owner->EndSlot; ++I)
    if (!slot(I).exchange(Owner, std::memory_order_release))
      ++OwnedInPage[I / SlotsPerPage];
  return Owner->Value.Range.Begin;
}

void AddressArena::markFreed(uint64_t Begin, report::CallSite Site) {
  Entry *Old = ownerOf(Begin);
  Freed.push_back(Old);
  Old->FreedAt = Site;
  Old->IsFreed.store(true, std::memory_order_release);
  hideFromDebugger(Old->Value.Range);
  Live.back()->PlaceAmongLive = Old->PlaceAmongLive;
  Live[Old->PlaceAmongLive] = Live.back();
  Live.pop_back();
  if (Freed.size() > FreedToRemember) {
    forget(Freed.front());
    Freed.pop_front();
  }
}

std::vector<uint64_t> AddressArena::listLive() const {
  std::vector<uint64_t> Begins;
  Begins.reserve(Live.size());
  for (const Entry *Each : Live)
    Begins.push_back(Each->Value.Range.Begin);
  std::ranges::sort(Begins);
  return Begins;
}

AddressArena::Entry *AddressArena::liveOwnerOf(size_t Slot) const {
  // Reading an empty page would map the page of zeros, and to replace that interrupts every core.
  Entry *Owner = OwnedInPage[Slot / SlotsPerPage] != 0 ? slot(Slot).load() : nullptr;
  return Owner && !Owner->IsFreed ? Owner : nullptr;
}

std::optional<size_t> AddressArena::findRun(size_t From, size_t Length) const {
  for (size_t I = From; I < SlotCount; ++I) {
    if (liveOwnerOf(I))
      From = I + 1;
    else if (I + 1 - From == Length)
      return From;
  }
  return std::nullopt;
}

void AddressArena::forget(Entry *Old) {
  for (size_t I = Old->FirstSlot; I < Old->EndSlot; ++I) {
    if (slot(I).load() != Old)
      continue;
    slot(I).store(nullptr, std::memory_order_release);
    if (--OwnedInPage[I / SlotsPerPage] == 0)
      Emptied.push_back(I / SlotsPerPage);
  }
  delete Old;
  if (Emptied.size() >= PagesPerDiscard)
    discardEmptiedPages();
}

void AddressArena::discardEmptiedPages() {
  std::erase_if(Emptied, [&](size_t Page) { return OwnedInPage[Page] != 0; });
  std::ranges::sort(Emptied);
  for (size_t I = 0, First = 0; I < Emptied.size(); ++I) {
    if (I + 1 < Emptied.size() && Emptied[I + 1] <= Emptied[I] + 1)
      continue;
    platform::discardPages(static_cast<void *>(Slots + Emptied[First] * SlotsPerPage),
                           (Emptied[I] + 1 - Emptied[First]) * cpu::PageSize,
                           platform::Sharing::Private);
    First = I + 1;
  }
  Emptied.clear();
}

} // namespace waste::memory
