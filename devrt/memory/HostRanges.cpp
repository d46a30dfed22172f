#include "devrt/memory/HostRanges.h"

#include "devrt/base/options/Options.h"
#include "devrt/memory/Backing.h"

#include <algorithm>
#include <array>
#include <mutex>

namespace waste::memory {
namespace {

/// ThreadSanitizer lets a thread hold 64 locks in all.
constexpr unsigned MostLocks = 48;

/// A thread's latest answers, which spare it the lock and the search. Any free voids them.
struct RecentRegions {
  uint64_t FreeCount;
  unsigned Oldest;
  std::array<Region, 8> Regions;
};
thread_local RecentRegions Recent;

} // namespace

HostRanges::Locks::Locks() : All(std::min(workerCount(), MostLocks)) {}

void HostRanges::Locks::lock() {
  All.forEach([](std::shared_mutex &Each) { Each.lock(); });
}

void HostRanges::Locks::unlock() {
  All.forEach([](std::shared_mutex &Each) { Each.unlock(); });
}

std::optional<Region> HostRanges::findRegion(uint64_t Address) const {
  RecentRegions &Cache = Recent;
  if (const uint64_t Now = FreeCount; Cache.FreeCount != Now)
    Cache = {Now, 0, {}};
  for (const Region &Known : Cache.Regions)
    if (contains(Known, Address))
      return Known;

  const std::shared_lock Guard(Lock.forReading());
  const Allocation *Found = holderOf(Address);
  if (!Found || Found->IsFreed || Found->From == Origin::Shadow)
    return std::nullopt;
  Cache.Regions[Cache.Oldest++ % Cache.Regions.size()] = Found->Range;
  return Found->Range;
}

const Allocation *HostRanges::holderOf(uint64_t Address) const {
  // Where there are many allocations most are small, and a pointer is near the start of one.
  const auto Guess = LiveByBegin.find(Address - Address % Backing::Alignment);
  if (Guess != LiveByBegin.end() && contains(Guess->second->Range, Address))
    return Guess->second;
  const auto Entry = firstEndingAfter(Address);
  return Entry != Ranges.end() && contains(Entry->second.Range, Address) ? &Entry->second : nullptr;
}

std::optional<Allocation> HostRanges::findNearest(uint64_t Address) const {
  const std::shared_lock Guard(Lock.forReading());
  if (const Allocation *Holder = holderOf(Address))
    return *Holder;
  const Allocation *Nearest = nullptr;
  uint64_t Least = UINT64_MAX;
  auto Consider = [&](const Allocation &Candidate) {
    // Beside a variable, or a registered range, lies other memory of the program's.
    const uint64_t Reach = Candidate.From == Origin::Shadow ? 0
                           : Candidate.isBorrowed()         ? 64
                                                            : 4096;
    const uint64_t Distance = distance(Candidate.Range, Address);
    if (Distance <= Reach && Distance < Least) {
      Nearest = &Candidate;
      Least = Distance;
    }
  };
  const auto Next = firstEndingAfter(Address);
  if (Next != Ranges.begin())
    Consider(std::prev(Next)->second);
  if (Next != Ranges.end())
    Consider(Next->second);
  return Nearest ? std::optional(*Nearest) : std::nullopt;
}

bool HostRanges::add(Allocation New) {
  const std::lock_guard Guard(Lock);
  const uint64_t Begin = New.Range.Begin;
  auto Entry = firstEndingAfter(Begin);
  while (Entry != Ranges.end() && Entry->first < Begin + New.Range.Size) {
    if (!Entry->second.IsFreed)
      return false;
    Entry = Ranges.erase(Entry);
  }
  const auto [Added, IsNew] = Ranges.emplace(Begin, std::move(New));
  return IsNew && LiveByBegin.emplace(Begin, &Added->second).second;
}

void HostRanges::markFreed(uint64_t Begin, report::CallSite Site) {
  const std::lock_guard Guard(Lock);
  Allocation &Old = Ranges.at(Begin);
  Old.IsFreed = true;
  Old.FreedAt = Site;
  LiveByBegin.erase(Begin);
  if (Old.isBorrowed())
    Ranges.erase(Begin);
  ++FreeCount;
}

std::vector<uint64_t> HostRanges::listLive() const {
  const std::shared_lock Guard(Lock.forReading());
  std::vector<uint64_t> Live;
  for (const auto &[Begin, Known] : Ranges)
    if (!Known.IsFreed)
      Live.push_back(Begin);
  return Live;
}

HostRanges::Map::const_iterator HostRanges::firstEndingAfter(uint64_t Address) const {
  const auto Next = Ranges.upper_bound(Address);
  if (Next != Ranges.begin() && contains(std::prev(Next)->second.Range, Address))
    return std::prev(Next);
  return Next;
}

} // namespace waste::memory
