// A block's barriers for some of its warps.
#pragma once

#include "devrt/abi/KernelABI.h"

#include <array>

namespace waste::exec {

class Worker;

class NamedBarriers {
public:
  /// A GPU has 16. Cooperative groups use the rest.
  static constexpr uint32_t Count = 48;

  explicit NamedBarriers(Worker &Owner) : Owner(Owner) {}

  void reset() {
    if (WereUsed)
      States = {};
    WereUsed = false;
  }

  /// The meaning of __wasteNamedBarrier.
  uint32_t arrive(abi::Warp *Warp, uint32_t Id, uint32_t Threads, uint32_t Votes, bool Waits);

private:
  struct State {
    uint32_t Openings, Arrived, Votes;
    uint32_t Counted[2]; ///< A fast warp may open it again before a slow one has left.
  };

  static uint32_t arriveAsWarp(State &Barrier, uint32_t Threads, uint32_t Votes);

  Worker &Owner;
  std::array<State, Count> States{};
  bool WereUsed = false;
};

} // namespace waste::exec
