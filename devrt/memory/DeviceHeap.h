// malloc and free in kernels.
//
// Each worker allocates from its own part of the heap, which has its own lock, addresses and real
// memory. A block goes back to the part that its address names, whoever frees it.
//
// Only an owner's limit is common to all parts. A part borrows from it in steps, and pays for
// blocks out of that credit. Before a malloc fails, the credit of every part is called in.
#pragma once

#include "devrt/memory/AddressArena.h"
#include "devrt/memory/Backing.h"

#include <array>
#include <mutex>

namespace waste::memory {

/// Safe from many threads.
class DeviceHeap {
public:
  explicit DeviceHeap(uint64_t Base) : Base(Base) {}

  bool covers(uint64_t Address) const { return numberOf(Address) < MostParts; }

  std::optional<Region> findRegion(uint64_t Address) const {
    const Part *Home = partAt(Address);
    return Home ? Home->Addresses.findRegion(Address) : std::nullopt;
  }
  std::optional<Allocation> findNearest(uint64_t Address) const;
  std::vector<Allocation> listLive() const;

  /// 0 if there is no room.
  uint64_t allocate(Owner &Own, uint64_t Size);
  /// Nothing unless Begin is the start of a live block.
  std::optional<Region> release(uint64_t Begin);
  /// Afterwards the heap has no pointer to Own, and its limit is the default.
  void releaseAll(Owner &Own);

  uint64_t limit(const Owner &Own);
  /// False while Own has blocks.
  bool setLimit(Owner &Own, uint64_t Bytes);

private:
  static constexpr unsigned MostParts = 64, SlotSizeLog2 = 12, SlotCountLog2 = 24;

  struct Part {
    Part(uint64_t Base, unsigned Peers)
        : Addresses(Base, SlotSizeLog2, size_t{1} << SlotCountLog2, Peers), Real(Peers) {}

    uint64_t allocate(uint64_t Size);
    /// Needs both locks.
    void repay();

    AddressArena Addresses;
    alignas(64) std::mutex Lock; ///< For all changes.
    Backing Real;
    Owner *Lender = nullptr;
    uint64_t Credit = 0; ///< It counts towards the lender's HeapUsed.
  };

  uint64_t numberOf(uint64_t Address) const {
    return (Address - Base) >> (SlotSizeLog2 + SlotCountLog2);
  }
  Part *partAt(uint64_t Address) const {
    return covers(Address) ? Parts[numberOf(Address)].load() : nullptr;
  }
  uint64_t borrowAndAllocate(unsigned Number, Owner &Own, uint64_t Size);
  void callInCredit(Owner &Own);

  const uint64_t Base;
  std::array<std::atomic<Part *>, MostParts> Parts{}; ///< Made at first use, and kept for ever.
  /// For making parts, and for the owners' totals and limits. It is taken before a part's.
  alignas(64) std::mutex CommonLock;
};

} // namespace waste::memory
