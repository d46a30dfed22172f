// The barriers that the warps of one block come to: its own, the named ones, its cluster's and the
// grid's. Nothing here blocks a warp: it arrives, and asks with its ticket until it may pass.
#pragma once

#include "devrt/base/abi/KernelABI.h"
#include "devrt/engine/exec/Gate.h"

#include <array>
#include <optional>
#include <vector>

namespace waste::exec {

class BlockRunner;

class Barriers {
public:
  /// A GPU has 16. Cooperative groups use the rest.
  static constexpr uint32_t NamedCount = 48;

  struct Ticket {
    abi::Meeting Kind;
    uint32_t Number;
    uint64_t Opening; ///< The one that it waits for, or 0.
  };

  explicit Barriers(BlockRunner &Owner) : Owner(Owner) {}

  void startBlock(uint32_t Warps);
  void endBlock();
  /// A warp that has finished holds nobody up, except at a barrier for a number of threads.
  void finishWarp(uint32_t Warp) {
    --Unfinished;
    if (WereUsed)
      withdraw(Warp);
    if (Whole.Arrived)
      Whole.openAt(Unfinished);
  }

  /// Ends the launch if it has no such barrier.
  void require(abi::Meeting Kind, const abi::Site *Site) {
    if (Kind >= abi::Meeting::GridArrive)
      requireGrid(*Site);
  }

  /// Votes is a set of lanes.
  Ticket arrive(uint32_t Warp, abi::Meeting Kind, uint32_t Number, uint32_t Votes,
                uint32_t Threads);
  /// The number of votes, once the barrier has opened. Until then, other blocks may get a turn.
  std::optional<uint32_t> pass(const Ticket &Held);
  /// For a ticket that has just failed to pass.
  Alarm alarmFor(const Ticket &Held);

private:
  /// A barrier within the block.
  struct Counter {
    uint64_t Openings;
    uint32_t Arrived, Votes;
    uint32_t Counted[2]; ///< A fast warp may open it again before a slow one has left.

    uint64_t arrive(uint32_t Lanes, uint32_t Expected);
    void openAt(uint32_t Expected);
    std::optional<uint32_t> pass(uint64_t Opening) const;
  };

  /// The block's share of a gate, at which it arrives once all its warps have.
  struct Approach {
    Gate *Ahead = nullptr;
    uint32_t Arrived = 0;
    uint64_t LastArrival = 0;
    /// For each warp, the opening that it has arrived for and not yet waited for, or 0.
    std::vector<uint64_t> Awaited;
  };

  void beginUse();
  void approach(Approach &Way, uint32_t Warp);
  void arriveIfComplete(Approach &Way);
  void withdraw(uint32_t Warp);
  void requireGrid(const abi::Site &Site);
  Approach &approachTo(abi::Meeting Kind) {
    return Kind >= abi::Meeting::GridArrive ? ToGrid : ToCluster;
  }

  BlockRunner &Owner;
  uint32_t WarpCount = 0, Unfinished = 0;
  Counter Whole{};
  bool WereUsed = false; ///< Those below, which most blocks need not reset.
  std::array<Counter, NamedCount> Named{};
  Approach ToCluster, ToGrid;
};

} // namespace waste::exec
