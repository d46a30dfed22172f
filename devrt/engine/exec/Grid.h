// What the workers of one launch share.
#pragma once

#include "devrt/engine/exec/Gate.h"
#include "devrt/engine/exec/Launch.h"
#include "devrt/engine/exec/Shares.h"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <optional>

namespace waste::exec {

class Meter;
class Observation;

/// Otherwise each warp or thread can simply run to its end.
inline bool needsFibers(const abi::Code &Code) {
  return Code.Flags & (abi::HasBarriers | abi::Yields);
}

/// Adds up the clusters that the workers have found stuck. It starts again when any has moved.
struct alignas(64) StuckCensus {
  std::mutex Lock;
  uint64_t Number = 1, Clusters = 0;
};

/// The unit of work is the cluster, which is one block unless the launch says otherwise.
struct Grid {
  const Launch &Work;
  const abi::Code *Code; ///< It may change while no worker runs.
  abi::Dim3 ClusterDim, Clusters;
  uint64_t ClusterCount;
  uint64_t ChunkSize = 1;   ///< The most clusters that a runner takes at a time.
  uint64_t MaxResident = 1; ///< Clusters that the device can hold at once.
  unsigned WorkerCount = 1;
  Observation *Observed = nullptr;
  bool IsTimed = false;
  Meter *Metered = nullptr;
  Shares *Divided = nullptr; ///< If set, it has taken all clusters from NextCluster.

  /// From here clusters are taken in increasing order, so a block may wait for an earlier one.
  alignas(64) std::atomic<uint64_t> NextCluster = 0;
  std::atomic<uint64_t> ClustersDone = 0;
  std::atomic<uint64_t> Nanoseconds = 0; ///< That all workers spent in blocks, if it is timed.
  std::atomic<uint64_t> Resident = 0;
  std::atomic<uint64_t> Retired = 0; ///< Those of the resident runners that the meter has stopped.
  Gate Barrier{};                    ///< Of a cooperative launch.
  /// Once this is a failure, no more blocks start, and those that wait give up.
  alignas(64) std::atomic<Outcome> Result = Outcome::Success;
  std::atomic<bool> HasWaited = false; ///< Whether any block has been suspended.
  StuckCensus Stuck{};

  /// A block that waits for the one before it would wait for a whole chunk. So where blocks may
  /// wait, chunks grow slowly, and only until one does.
  uint64_t nextChunkSize() const {
    constexpr uint64_t ClustersPerStep = 32;
    if (HasWaited.load(std::memory_order_relaxed))
      return 1;
    if (!(Code->Flags & abi::HasWaits))
      return ChunkSize;
    uint64_t Taken = NextCluster.load(std::memory_order_relaxed);
    return std::min(ChunkSize, 1 + Taken / (ClustersPerStep * WorkerCount));
  }

  bool hasRoomBeside(uint64_t Runners) const { return Runners < MaxResident + Retired; }

  /// The number of one more runner. Several workers may want the device's last free place.
  std::optional<uint64_t> admitRunner(bool NeedsRoom) {
    if (!NeedsRoom)
      return Resident.fetch_add(1, std::memory_order_relaxed);
    for (uint64_t Number = Resident; hasRoomBeside(Number);)
      if (Resident.compare_exchange_weak(Number, Number + 1))
        return Number;
    return std::nullopt;
  }

  bool hasFailed() const { return Result.load(std::memory_order_relaxed) != Outcome::Success; }

  /// While no worker runs.
  bool isOver() const { return hasFailed() || NextCluster >= ClusterCount; }

  void fail(Outcome Why) {
    Outcome None = Outcome::Success;
    Result.compare_exchange_strong(None, Why);
  }
};

} // namespace waste::exec
