// A barrier between blocks, which does not wait for those that have finished.
//
// Its counts are one word, so an arrival is one compare-and-swap. Whoever completes them resets
// them in that same step, and then announces the opening in another cache line, which those who
// wait can poll without slowing those who arrive. Each swap acquires and releases, so all that
// came before any arrival comes before the announcement.
#pragma once

#include "devrt/engine/exec/Alarm.h"

namespace waste::exec {

class Gate {
public:
  /// Not while any block uses it.
  void expect(uint64_t Blocks) {
    Now.store({Blocks, 0, static_cast<uint16_t>(openings() + 1)}, std::memory_order_relaxed);
  }

  /// The opening that an arrival counts for, since none can come without it. The first is 1.
  uint64_t nextOpening() const { return openings() + 1; }

  /// A block arrives again only once it has seen the opening.
  void arrive(uint32_t Blocks) {
    change([&](Counts &New) { New.Arrived += Blocks; });
  }

  /// LastArrival is the opening that the block last arrived for, or 0.
  void leaveForGood(uint64_t LastArrival) {
    change([&](Counts &New) {
      New.Arrived -= LastArrival != 0 && static_cast<uint16_t>(LastArrival) == New.Opening;
      --New.Expected;
    });
  }

  uint64_t openings() const { return std::atomic_ref(Openings); }
  /// For the opening that is next.
  Alarm alarmFor(uint64_t Opening) const { return {.Word = &Openings, .Seen = Opening - 1}; }

private:
  /// The blocks that meet are all resident, and so are few.
  struct Counts {
    uint64_t Expected : 24, Arrived : 24;
    uint64_t Opening : 16; ///< The low bits of the one that these count for.
  };

  template <class Function> void change(Function Edit) {
    Counts Old = Now.load(std::memory_order_relaxed), New;
    do {
      Edit(New = Old);
      if (New.Arrived >= New.Expected) {
        New.Arrived = 0;
        ++New.Opening;
      }
    } while (!Now.compare_exchange_weak(Old, New, std::memory_order_acq_rel));
    if (New.Opening != Old.Opening)
      ++std::atomic_ref(Openings);
  }

  alignas(64) std::atomic<Counts> Now{};
  alignas(64) mutable uint64_t Openings = 0;
};

} // namespace waste::exec
