// Runs clusters, one at a time, with a BlockRunner for each of their blocks. All of those are on
// one host thread, so that they can use each other's shared memory without locks.
#pragma once

#include "devrt/engine/exec/BlockRunner.h"
#include "devrt/engine/exec/Definedness.h"

#include <deque>

namespace waste::exec {

class InFlight;

/// Consecutive clusters, by their numbers.
struct ClusterRange {
  uint64_t First = 0, Count = 0;
};

class ClusterRunner {
public:
  ClusterRunner();
  ~ClusterRunner();

  /// A worker's runners share Postponed, and take from there first. False if memory is short.
  bool prepare(Grid &Shared, unsigned Admitted, ClusterRange &Postponed);
  /// Gives each block a turn, and more while they end phases of mbarriers. Returns whether any has
  /// more to do.
  bool resume();

  /// Consecutive clusters.
  struct Chunk {
    abi::Dim3 First;
    uint64_t Count;
  };
  /// Called by each block runner when it has nothing to do. The chunk is empty if no work is left.
  Chunk moveOn(BlockRunner &Asking);
  /// A block waits, perhaps for the last Count of its own chunk. So another runner must take those.
  void handBack(uint64_t Count);
  /// Whether any of its threads has finished since the last call.
  bool takeEndings();
  /// That of its most active block since the last call.
  Activity takeActivity();

  Grid &grid() const { return *Current; }
  /// For clusters of several blocks, of which a chunk has one.
  abi::Dim3 index() const { return Taken.First; }
  Gate &barrier() { return Barrier; }
  unsigned number() const { return Number; }
  unsigned size() const { return Size; }
  char *shared() const { return Shared; }
  uint32_t sharedStride() const { return SharedStride; }
  InFlight &inFlight() { return Issued ? *Issued : beginInFlight(); }
  /// Null until the launch has an asynchronous operation.
  InFlight *usedInFlight() const { return Issued.get(); }

  Definedness Values;

private:
  InFlight &beginInFlight();
  void takeChunk();
  ClusterRange takeClusters();

  Grid *Current = nullptr;
  std::deque<BlockRunner> Blocks;
  unsigned Number = 0, Size = 0;
  Buffer SharedMemory;
  char *Shared = nullptr;
  uint32_t SharedStride = 0;
  std::unique_ptr<InFlight> Issued;

  ClusterRange *Postponed = nullptr;
  Chunk Taken{};
  uint64_t TakenEnd = 0; ///< The number of the cluster after it.
  Gate Barrier;
  unsigned Idle = 0, Rounds = 0;
};

} // namespace waste::exec
