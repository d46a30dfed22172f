// Runs a block of vector code, with a fiber for each warp.
//
// The unfinished warps form a ring, and each runs until its next barrier or its end. So when the
// turn comes back to a warp, all the others have reached the barrier, and compiled code needs only
// an inline switch to the next warp. A kernel that also yields between barriers breaks that rule;
// it calls barrier(), which counts.
#pragma once

#include "devrt/engine/exec/LaneGroups.h"

#include <memory>
#include <vector>

namespace waste::exec {

class BlockRunner;

class WarpFibers {
public:
  explicit WarpFibers(BlockRunner &Owner) : Owner(Owner) {}

  void prepare();
  void runBlock();

  // The meanings of the services for vector code.
  uint32_t barrier(const abi::Site *Site, abi::Warp &Self, abi::Meeting Kind, uint32_t Key,
                   uint32_t Votes, uint32_t Third);
  void sleep(abi::Warp &Self, uint32_t Lanes);
  uint32_t wait(abi::Warp &Self, uint32_t Lanes, uint32_t Parked, uint32_t Eager, uint32_t Turns,
                uint32_t State);
  LaneGroups &groupsOf(abi::Warp &Self);

  static void switchToNext(abi::Warp &Self);
  /// Gives the other warps a turn, and now and then the other blocks.
  void takeTurns(abi::Warp &Self);

private:
  [[noreturn]] static void runWarp(abi::Warp *Self);
  abi::Warp &leaveRing(abi::Warp &Self);

  BlockRunner &Owner;
  abi::Dim3 BlockDim{};
  uint32_t RowWidth = 0;
  std::vector<abi::Warp> Warps;
  abi::Warp Root{};
  abi::Warp *LastInRing = nullptr;
  uint32_t Unfinished = 0;
  std::vector<std::unique_ptr<LaneGroups>> Groups; ///< For the warps that were ever parted.
};

} // namespace waste::exec
