// Works out from a block's events who met whom at barriers and warp functions.
//
// Threads arrive a few at a time, and so do they leave. The first to leave shows that the meeting
// has taken place, among all who had arrived by then.
#pragma once

#include "devrt/base/abi/EventABI.h"
#include "devrt/engine/exec/BlockRunner.h"

#include <array>
#include <span>
#include <vector>

namespace waste::exec {

struct Event;
class Observer;

class Attendance : public abi::Attendance {
public:
  struct InWarp {
    uint32_t AtFunction;
    std::array<uint32_t, abi::WarpSize> Masks;
  };

  /// Of a block that is observed.
  static Attendance &of(const BlockRunner &Block) {
    return static_cast<Attendance &>(*Block.block().Attending);
  }

  void startBlock(BlockRunner &Block);
  /// Takes any event but an access, and tells the observers of the meetings that it completes.
  void note(const Event &Raised, std::span<Observer *const> Heeding);

  uint32_t warpCount() const { return (Threads + abi::WarpSize - 1) / abi::WarpSize; }
  /// The lanes of a warp that have a thread.
  uint32_t lanesOf(uint32_t Warp) const {
    const uint32_t Left = Threads - Warp * abi::WarpSize;
    return Left >= abi::WarpSize ? UINT32_MAX : (1U << Left) - 1;
  }
  InWarp &inWarp(uint32_t Warp) {
    Warps.resize(warpCount());
    return Warps[Warp];
  }

private:
  void noteWarpFunction(const Event &Raised, std::span<Observer *const> Heeding);

  uint32_t Threads = 0;
  std::vector<InWarp> Warps; ///< Empty until part of a warp meets.
};

} // namespace waste::exec
