// Runs a block of vector code, with a fiber for each warp.
//
// The unfinished warps form a ring, and each runs until its next barrier or its end. So when the
// turn comes back to a warp, all the others have reached the barrier, and compiled code needs only
// an inline switch to the next warp. A kernel that also yields between barriers breaks that rule;
// it calls barrier(), which counts.
//
// There, and at an mbarrier, a warp sleeps: the turn passes it by until its alarm rings. It is also
// woken if all sleep, or after many turns, since its own parked lanes may be what it waits for.
#pragma once

#include "devrt/engine/exec/Alarm.h"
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

  void switchToNext(abi::Warp &Self);
  /// May return before the alarm rings.
  void sleepUntil(abi::Warp &Self, const Alarm &Awaited);
  /// Gives the other warps a turn, and now and then the other blocks.
  void takeTurns(abi::Warp &Self);

private:
  struct Sleeper {
    Alarm Awaited;
    uint32_t TurnsMissed = 0;
  };

  [[noreturn]] static void runWarp(abi::Warp *Self);
  abi::Warp &leaveRing(abi::Warp &Self);

  BlockRunner &Owner;
  abi::Dim3 BlockDim{};
  uint32_t RowWidth = 0;
  std::vector<abi::Warp> Warps;
  std::vector<Sleeper> Sleepers; ///< One for each warp.
  abi::Warp Root{};
  abi::Warp *LastInRing = nullptr;
  uint32_t Unfinished = 0;
  std::vector<std::unique_ptr<LaneGroups>> Groups; ///< For the warps that were ever parted.
};

} // namespace waste::exec
