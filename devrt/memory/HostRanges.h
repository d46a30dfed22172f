// The known ranges of host memory, at whose addresses host code can use them.
#pragma once

#include "devrt/base/platform/PerWorker.h"
#include "devrt/memory/Allocation.h"

#include <atomic>
#include <map>
#include <optional>
#include <shared_mutex>
#include <unordered_map>
#include <vector>

namespace waste::memory {

/// Safe from many threads. There is one in a process, since threads cache what it answers.
class HostRanges {
public:
  std::optional<Region> findRegion(uint64_t Address) const;

  /// The range, live or freed, that holds Address or lies just beside it.
  std::optional<Allocation> findNearest(uint64_t Address) const;

  /// False if it overlaps a live range.
  bool add(Allocation New);
  /// Begin must be that of a live range.
  void markFreed(uint64_t Begin, report::CallSite Site = {});
  std::vector<uint64_t> listLive() const;

private:
  /// A reader takes only its worker's lock, and a writer takes them all.
  class Locks {
  public:
    Locks();
    std::shared_mutex &forReading() { return All.own(); }
    void lock();
    void unlock();

  private:
    platform::PerWorker<std::shared_mutex> All;
  };
  using Map = std::map<uint64_t, Allocation>;

  /// The range that holds Address, or else the first one after it.
  Map::const_iterator firstEndingAfter(uint64_t Address) const;

  /// The range that holds Address, or null.
  const Allocation *holderOf(uint64_t Address) const;

  mutable Locks Lock;
  Map Ranges;
  std::unordered_map<uint64_t, const Allocation *> LiveByBegin;
  std::atomic<uint64_t> FreeCount = 0;
};

} // namespace waste::memory
