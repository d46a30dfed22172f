// Runs a block of vector code, with a fiber for each warp.
//
// The unfinished warps form a ring, and each runs until its next barrier or its end. So when the
// turn comes back to a warp, all the others have reached the barrier, and compiled code needs only
// an inline switch to the next warp. A kernel that also yields in the middle of a wait breaks that
// rule; it calls barrier(), which counts.
#pragma once

#include "devrt/abi/KernelABI.h"

#include <vector>

namespace waste::exec {

class Worker;

class WarpFibers {
public:
  explicit WarpFibers(Worker &Owner) : Owner(Owner) {}

  void prepare();
  void runBlock();

  void barrier(abi::Warp &Self);
  /// Returns how many lanes of all warps voted.
  uint32_t countingBarrier(abi::Warp &Self, uint32_t Votes);
  void yield(abi::Warp &Self);

private:
  [[noreturn]] static void runWarp(abi::Warp *Self);
  abi::Warp &leaveRing(abi::Warp &Self);
  void releaseIfAllArrived();

  Worker &Owner;
  abi::Dim3 BlockDim{};
  uint32_t RowWidth = 0;
  std::vector<abi::Warp> Warps;
  abi::Warp Root{};
  abi::Warp *LastInRing = nullptr;
  uint32_t Unfinished = 0, Arrived = 0, BarriersPassed = 0;
  uint32_t VotesSoFar = 0, CountedVotes = 0;
};

} // namespace waste::exec
