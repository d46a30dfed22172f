// What the workers of one launch share.
#pragma once

#include "devrt/exec/Gate.h"
#include "devrt/exec/Launch.h"

#include <atomic>

namespace waste::exec {

class Events;

/// Otherwise each warp or thread can simply run to its end.
inline bool needsFibers(const abi::Code &Code) {
  return Code.Flags & (abi::HasBarriers | abi::HasWaits);
}

/// The unit of work is the cluster, which is one block unless the launch says otherwise.
struct Grid {
  const Launch &Work;
  const abi::Code &Code;
  abi::Dim3 ClusterDim, Clusters;
  uint64_t ClusterCount;
  uint64_t ChunkSize = 1; ///< Clusters that a team takes at a time.
  uint64_t MaxTeams = 1;  ///< Clusters that the device can hold at once.
  unsigned CrewCount = 1;
  Events *Observed = nullptr;

  /// Clusters are taken in increasing order, so a block may wait for an earlier one.
  alignas(64) std::atomic<uint64_t> NextCluster = 0;
  std::atomic<uint64_t> ClustersDone = 0;
  std::atomic<uint64_t> Nanoseconds = 0; ///< That all crews spent in blocks.
  std::atomic<uint64_t> TeamCount = 0;
  Gate Barrier{}; ///< Of a cooperative launch.
  /// Once this is a failure, no more blocks start, and those that wait give up.
  alignas(64) std::atomic<Outcome> Result = Outcome::Success;

  bool hasFailed() const { return Result.load(std::memory_order_relaxed) != Outcome::Success; }

  void fail(Outcome Why) {
    Outcome None = Outcome::Success;
    Result.compare_exchange_strong(None, Why);
  }
};

} // namespace waste::exec
