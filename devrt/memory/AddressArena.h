// Hands out device addresses, and finds the allocation at one with two loads and no lock.
//
// The arena is a range of addresses at which nothing is mapped, cut into equal slots. An allocation
// sits in the middle of a run of slots, with a gap at least its own size on each side:
//
//   slots    |    0    |    1    |    2    |    3    |
//   owner    |    a    |    b    |    b    |    b    |
//            ....aa.....  ...... bbbbbbbbb ........
//
// So a stray address usually lies in a slot of the allocation that it strayed from. Runs are taken
// in rotation, and a freed allocation keeps its slots until it is old, to explain later uses.
#pragma once

#include "devrt/memory/Allocation.h"

#include <atomic>
#include <deque>
#include <optional>
#include <vector>

namespace waste::memory {

/// The look-ups are safe at any time. The other functions must not overlap one another.
class AddressArena {
public:
  /// Peers of them, this one included, divide the number of freed allocations that are remembered.
  AddressArena(uint64_t Base, unsigned SlotSizeLog2, size_t SlotCount, unsigned Peers = 1);
  AddressArena(const AddressArena &) = delete;
  AddressArena &operator=(const AddressArena &) = delete;
  ~AddressArena();

  bool covers(uint64_t Address) const { return slotOf(Address) < SlotCount; }

  std::optional<Region> findRegion(uint64_t Address) const {
    const Entry *Owner = ownerOf(Address);
    if (!Owner || !contains(Owner->Value.Range, Address) ||
        Owner->IsFreed.load(std::memory_order_relaxed))
      return std::nullopt;
    return Owner->Value.Range;
  }

  /// The allocation, live or freed, that holds Address or has it in one of its gaps.
  std::optional<Allocation> findNearest(uint64_t Address) const;

  /// Chooses Range.Begin, and returns it; 0 if there is no room. It is a multiple of 256 if
  /// Range.Memory is one of addressAlignment(), and otherwise as far from one.
  uint64_t add(Allocation New);
  /// Begin must be that of a live allocation.
  void markFreed(uint64_t Begin, report::CallSite Site = {});
  std::vector<uint64_t> listLive() const;

private:
  struct Entry {
    Allocation Value;
    uint32_t FirstSlot, EndSlot, PlaceAmongLive;
    std::atomic<bool> IsFreed = false;
    report::CallSite FreedAt{}; ///< May be read once IsFreed is set.
  };

  size_t slotOf(uint64_t Address) const { return (Address - Base) >> SlotSizeLog2; }
  std::atomic_ref<Entry *> slot(size_t Index) const { return std::atomic_ref(Slots[Index]); }
  Entry *ownerOf(uint64_t Address) const {
    return covers(Address) ? slot(slotOf(Address)).load(std::memory_order_acquire) : nullptr;
  }
  Entry *liveOwnerOf(size_t Slot) const;
  std::optional<size_t> findRun(size_t From, size_t Length) const;
  void forget(Entry *Old);
  void discardEmptiedPages();

  const uint64_t Base;
  const unsigned SlotSizeLog2;
  const size_t SlotCount, FreedToRemember;
  void *const Table;
  Entry **const Slots;               ///< From the first whole page of Table on.
  std::vector<uint16_t> OwnedInPage; ///< For each page of Slots.
  alignas(64) size_t NextSlot = 0;   ///< From here on, no look-up reads the members.
  std::vector<Entry *> Live;
  std::deque<Entry *> Freed;
  std::vector<size_t> Emptied; ///< Pages of Slots. Some may be in use again.
};

} // namespace waste::memory
