#include "devrt/engine/exec/WaitWatch.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace waste::exec {

/// Far more than a retry or a probe takes, and far less than a program would give up after.
constexpr uint32_t TurnsBeforeParting = 1024;

WaitWatch::Advice WaitWatch::noteTurn(uint32_t Warp, uint32_t Lanes, uint32_t Turns,
                                      uint32_t State) {
  WarpRecord &Record = recordOf(Warp);
  // The first lane is the one that wins a lock and leaves.
  History &Past = Record.OfLeader[std::bit_width(Lanes) - 1];
  if (Turns == abi::TurnsBeforeWaiting) {
    Past.Calls = 0;
    HasProgressed = true;
  }
  bool Circles = Past.Calls != 0 && (State == Past.Previous || State == Past.Landmark);
  Past.Previous = State;
  if (std::has_single_bit(++Past.Calls))
    Past.Landmark = State;
  Record.Ran |= Lanes;
  Record.Circled |= Circles ? Lanes : 0;
  return {Circles ? 1 : abi::TurnsBeforeWaiting, Circles || Turns >= TurnsBeforeParting};
}

Activity WaitWatch::takeActivity() {
  Activity Most = std::exchange(HasProgressed, false) ? Activity::Moving : Activity::Circling;
  for (WarpRecord &Each : Warps) {
    if (uint32_t Changing = Each.Ran & ~Each.Circled)
      Most = std::max(Most, Changing & ~Each.Slept ? Activity::Moving : Activity::Sleeping);
    Each.Ran = Each.Circled = Each.Slept = 0;
  }
  return Most;
}

} // namespace waste::exec
