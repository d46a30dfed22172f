// A barrier between blocks, which does not wait for those that have finished.
#pragma once

#include "devrt/engine/exec/Alarm.h"

#include <mutex>

namespace waste::exec {

class Gate {
public:
  /// Not while any block uses it.
  void expect(uint64_t Blocks) {
    Expected = Blocks;
    Arrived = 0;
  }

  /// Returns the opening that this arrival counts for. The first is 1.
  uint64_t arrive() {
    std::scoped_lock Guard(Lock);
    uint64_t Next = Openings + 1;
    ++Arrived;
    openIfComplete();
    return Next;
  }

  /// LastArrival is what the block's last arrive returned, or 0.
  void leaveForGood(uint64_t LastArrival) {
    std::scoped_lock Guard(Lock);
    Arrived -= LastArrival > Openings;
    --Expected;
    openIfComplete();
  }

  uint64_t openings() const { return std::atomic_ref(Openings); }
  /// For the opening that is next.
  Alarm alarmFor(uint64_t Opening) const { return {.Word = &Openings, .Seen = Opening - 1}; }

private:
  void openIfComplete() {
    if (Arrived != Expected)
      return;
    Arrived = 0;
    ++std::atomic_ref(Openings);
  }

  std::mutex Lock;
  uint64_t Expected = 0, Arrived = 0;
  mutable uint64_t Openings = 0; ///< Read without the lock.
};

} // namespace waste::exec
