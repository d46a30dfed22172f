// Finds races between clusters, whichever workers run them and in whatever order.
//
// A cluster keeps a log of its accesses to global memory. As it ends, it marks the words that it
// used on a screen that all workers share, with two bits a word. A word that two clusters have used
// in conflicting ways becomes suspect. Mostly none does, and the logs are never read. Otherwise
// their entries for those words go through a RaceShadow when the launch ends, lowest block first.
#pragma once

#include "devrt/observers/check/RaceShadow.h"

#include <cstdlib>
#include <cstring>
#include <unordered_map>

namespace waste::check {

/// Of one region, with a cell for each line.
class Screen {
public:
  Screen(const memory::Region &Covered, uint32_t FirstUser);

  uint64_t &cellOf(uint64_t Line) const { return Cells[Line / LineSize - Begin / LineSize]; }
  /// Marks what a cluster has done to a line; a write counts as both. Returns whether that tells
  /// anything new. Safe from many threads.
  bool mark(uint64_t &Cell, LineBytes Read, LineBytes Updated);
  LineBytes suspectsIn(uint64_t Line) const;

  const uint64_t Begin, Size;
  const uint32_t FirstUser;
  bool HasOtherUsers = false; ///< Under the lock of its RaceLog.
  bool IsDropped = false;
  std::atomic<bool> HasSuspects = false;

private:
  struct Free {
    void operator()(uint64_t *Memory) const { std::free(Memory); }
  };

  const uint64_t LineCount;
  std::unique_ptr<uint64_t[], Free> Cells; ///< As many again after them have the suspects.
};

/// Some lanes of one event, all in one region and with the same knowledge. Its runs follow it.
struct LogEntry {
  const abi::EventSite *Site;
  Screen *Where;
  const Knowledge *Known; ///< Null if the cluster has heard from no other.
  uint64_t Address;
  uint32_t Cluster, Stage, Block;
  Time When;
  uint32_t Stride, Size;
  uint16_t Words; ///< Its length with its runs, in 8-byte words.
  uint8_t Warp;
  abi::Strength Order;

  struct Lanes {
    int32_t Distance; ///< From Address.
    uint8_t First, Count;
    uint16_t Digest; ///< Of what the first writes. Those of the others follow.
  };

  static bool hasValues(const abi::EventSite &Site) {
    return Site.Kind == abi::Event::Write && !(Site.Traits & abi::LacksValue);
  }
  size_t wordsFor(unsigned LaneCount) const {
    return 1 + (hasValues(*Site) ? (LaneCount + 2) / 4 : 0);
  }
  /// Calls Visit with each exec::Run, and the digests of its lanes.
  template <class Visitor> void forEachRun(Visitor Visit) const;
};

/// That of one launch, or of the part between two of its grid barriers. Safe from many threads.
class RaceLog {
public:
  explicit RaceLog(const exec::Grid &Launch) : Launch(Launch) {}
  /// Reports the races.
  ~RaceLog();

  /// Also says whether it is new.
  std::pair<Screen *, bool> screenOf(const memory::Region &Region, uint32_t Cluster);
  /// Takes out the screen of a heap block that has been freed, unless several clusters used it.
  std::unique_ptr<Screen> dropIfFreed(Screen &OfHeap);

  /// Room for entries, which end at the first whose Site is null. There is a word for that beyond.
  std::span<uint64_t> addChunk();
  void keepAlive(std::vector<std::unique_ptr<Knowledge>> &Known);

  /// A kernel may use the same memory any number of times. Once the logs are out of proportion to
  /// it, they keep only what tells the screen something new.
  bool isOverBudget() const { return Room.load(std::memory_order_relaxed) < 0; }
  void charge(int64_t Bytes) { Room.fetch_sub(Bytes, std::memory_order_relaxed); }

private:
  static constexpr int64_t FreeRoom = int64_t{32} << 20;

  void judge() const;

  const exec::Grid &Launch;
  std::atomic<int64_t> Room = FreeRoom;
  alignas(64) std::mutex Lock;
  std::unordered_map<uint64_t, std::unique_ptr<Screen>> Screens;
  std::vector<std::unique_ptr<uint64_t[]>> Chunks;
  std::vector<std::unique_ptr<Knowledge>> Knowledges;
};

template <class Visitor> void LogEntry::forEachRun(Visitor Visit) const {
  const exec::KernelRegion Region{{Where->Begin, Where->Size, nullptr, false},
                                  exec::AddressSpace::Global};
  const auto *End = reinterpret_cast<const uint64_t *>(this) + Words;
  for (const auto *At = reinterpret_cast<const uint64_t *>(this + 1); At != End;) {
    Lanes Each;
    std::memcpy(&Each, At, sizeof Each);
    Visit(exec::Run{&Region, Address + Each.Distance - Region.Begin, Size,
                    Each.Count == 1 ? Size : Stride, Each.First, Each.Count},
          reinterpret_cast<const char *>(At) + offsetof(Lanes, Digest));
    At += wordsFor(Each.Count);
  }
}

} // namespace waste::check
