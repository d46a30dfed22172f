// Judges the loops of one block that may wait, for every engine.
//
// Such a loop calls in now and then with a hash of its state. A state that comes round again shows
// a real wait, which should give way at every turn. A state that keeps changing may be work, or a
// wait that counts its turns; it gives way to the same threads, only later and less often.
#pragma once

#include "devrt/base/abi/KernelABI.h"

#include <utility>
#include <vector>

namespace waste::exec {

/// What the threads that ran have done lately, from the least to the most.
enum class Activity : uint8_t { Circling, Sleeping, Moving };

class WaitWatch {
public:
  struct Advice {
    uint32_t Interval; ///< The turns until the next call.
    /// Whether the warp's other lanes should now go on without these. They may not meet again.
    bool PartsLanes;
  };
  Advice noteTurn(uint32_t Warp, uint32_t Lanes, uint32_t Turns, uint32_t State);

  /// These lanes have run.
  void noteRun(uint32_t Warp, uint32_t Lanes) { recordOf(Warp).Ran |= Lanes; }
  void noteSleep(uint32_t Warp, uint32_t Lanes) {
    noteRun(Warp, Lanes);
    Warps[Warp].Slept |= Lanes;
  }
  void noteProgress() { HasProgressed = true; }
  /// Some threads have finished.
  void noteEnding() { HasEndings = HasProgressed = true; }
  /// Since the last call.
  bool takeEndings() { return std::exchange(HasEndings, false); }

  /// Since the last call.
  Activity takeActivity();

private:
  /// Finds a cycle of any length by Brent's method.
  struct History {
    uint32_t Calls, Previous, Landmark;
  };
  struct WarpRecord {
    uint32_t Ran, Circled, Slept;
    History OfLeader[abi::WarpSize];
  };

  WarpRecord &recordOf(uint32_t Warp) {
    if (Warp >= Warps.size()) [[unlikely]]
      Warps.resize(Warp + 1);
    return Warps[Warp];
  }

  std::vector<WarpRecord> Warps;
  bool HasProgressed = true, HasEndings = false;
};

} // namespace waste::exec
