// Lets some lanes of a vector warp go on while others wait.
//
// Vector code runs one arm of a branch after the other, so lanes that spin keep the rest parked:
//
//   while (atomicCAS(&lock, 0, 1));    31 lanes are here
//   atomicExch(&lock, 0);              and the one that holds the lock is parked here
//
// Then the warp's fiber is forked, as a process is. Each copy returns from the same service, learns
// which lanes are its own, and drops the others from its masks. The stack holds its own addresses,
// so the copies take turns on it, and one that is not running is kept aside. Their scheduler has
// the top of that stack to itself.
//
// Groups never merge, since their uniform values differ. They come together at barriers and warp
// functions as scalar threads do, and once a single group is left, it is the warp again.
#pragma once

#include "devrt/engine/exec/Meetings.h"

namespace waste::exec {

class LaneGroups {
public:
  /// The scheduler needs little, but a signal handler may run there.
  static constexpr size_t OwnStackSize = size_t{64} << 10;

  explicit LaneGroups(BlockRunner &Owner) : Owner(Owner) {}

  /// Top is that of the warp's stack.
  void attach(abi::Warp &Warp, char *Top);

  // For the running group. The first two may fork it, and return in each copy.
  void wait(uint32_t Lanes, uint32_t Parked);
  void meet(const abi::Site *Site, abi::Meeting Kind, uint32_t Lanes, uint32_t Parked,
            uint32_t *Operands);
  void yield();
  [[noreturn]] void finish();

private:
  struct Group {
    uint32_t Lanes = 0;      ///< None if this place is free.
    bool HasYielded = false; ///< Since it last waited. A meeting need not let other warps run.
    void *StackPointer = nullptr, *FramePointer = nullptr, *ResumeAt = nullptr;
    std::vector<char> Frames;
  };
  struct SchedulerFiber : abi::Warp {
    LaneGroups *Of;
  };

  void narrowTo(uint32_t Lanes);
  void part(uint32_t Lanes, uint32_t Parked);
  [[noreturn]] void schedule();
  void run(Group &Next, uint32_t Lanes);
  void fork(uint32_t Lanes);
  void save(Group &To) const;
  void restore(const Group &From);

  Meetings Met;
  BlockRunner &Owner;
  abi::Warp *Self = nullptr;
  char *FramesEnd = nullptr;
  std::array<Group, abi::WarpSize> Groups;
  Group *OnStack = nullptr;
  uint32_t Leaving = 0; ///< Lanes of that group that are to become one of their own.
  abi::Warp Inside{};
  SchedulerFiber Scheduler{};
};

} // namespace waste::exec
