// Divides a grid into one run of clusters for each worker. Launch after launch, a worker then gets
// the same part of the program's arrays, which is still in its cache. One that has done its own
// share helps with the next that has any left.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <vector>

namespace waste::exec {

/// Consecutive clusters, by their numbers.
struct ClusterRange {
  uint64_t First = 0, Count = 0;
};

/// take is safe from many threads.
class Shares {
public:
  Shares(ClusterRange All, unsigned Workers) : Each(Workers) {
    uint64_t First = All.First;
    for (unsigned Worker = 0; Worker < Workers; ++Worker) {
      Each[Worker].Next.store(First, std::memory_order_relaxed);
      Each[Worker].End = First += All.Count / Workers + (Worker < All.Count % Workers);
    }
  }

  /// At most Count clusters, and none only if all are taken.
  ClusterRange take(unsigned Worker, uint64_t Count) {
    for (size_t Step = 0; Step < Each.size(); ++Step) {
      Share &From = Each[(Worker + Step) % Each.size()];
      if (From.Next.load(std::memory_order_relaxed) >= From.End)
        continue;
      if (const uint64_t First = From.Next.fetch_add(Count, std::memory_order_relaxed);
          First < From.End)
        return {First, std::min(Count, From.End - First)};
    }
    return {};
  }

private:
  struct alignas(64) Share {
    std::atomic<uint64_t> Next;
    uint64_t End;
  };
  std::vector<Share> Each;
};

} // namespace waste::exec
