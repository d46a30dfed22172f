// Runs clusters, one at a time, with a BlockRunner for each of their blocks. All of those are on
// one host thread, so that they can use each other's shared memory without locks.
#pragma once

#include "devrt/base/abi/TensorCoreABI.h"
#include "devrt/engine/exec/BlockRunner.h"
#include "devrt/engine/exec/Definedness.h"
#include "devrt/engine/exec/Shares.h"

#include <deque>

namespace waste::exec {

class InFlight;

class ClusterRunner {
public:
  /// Between the shared memories of its blocks. Programs know that an address has its rank there.
  static constexpr uint32_t RankStride = 1 << 24;
  static constexpr uint32_t TensorMemorySize = abi::TensorColumns * abi::ColumnBytes;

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
  /// Takes a cluster that has not started, and so never will. Returns its first block.
  std::optional<abi::Dim3> cancelAnother();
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
  char *shared(unsigned Rank = 0) const { return Shared + size_t{Rank} * RankStride; }
  /// Of each block, with its gaps and any tensor memory.
  uint32_t sharedSize() const { return SharedSize; }
  uint32_t tensorOffset() const { return TensorOffset; }

  // For addresses in the shared memory of any of its blocks.
  uint64_t rankOf(uint64_t Address) const {
    return (Address - reinterpret_cast<uint64_t>(Shared)) / RankStride;
  }
  uint32_t offsetOf(uint64_t Address) const {
    return (Address - reinterpret_cast<uint64_t>(Shared)) % RankStride;
  }
  /// Counts the bytes of all blocks, and none between them.
  uint64_t byteNumberOf(uint64_t Address) const {
    return rankOf(Address) * SharedSize + offsetOf(Address);
  }
  /// The same place in the block of that rank. Null stays null.
  template <class T> T *inRank(T *Place, unsigned Rank) const {
    return Place ? reinterpret_cast<T *>(shared(Rank) + offsetOf(std::bit_cast<uint64_t>(Place)))
                 : nullptr;
  }
  // For any address.
  bool holds(uint64_t Address) const {
    return rankOf(Address) < Size && offsetOf(Address) < SharedSize;
  }
  bool isInTensorMemory(uint64_t Address) const {
    return holds(Address) && offsetOf(Address) >= TensorOffset;
  }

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
  uint32_t SharedSize = 0, TensorOffset = 0;
  std::unique_ptr<InFlight> Issued;

  ClusterRange *Postponed = nullptr;
  Chunk Taken{};
  uint64_t TakenEnd = 0; ///< The number of the cluster after it.
  Gate Barrier;
  unsigned Idle = 0, Rounds = 0;
};

} // namespace waste::exec
