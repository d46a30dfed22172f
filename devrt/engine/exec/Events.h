// Hands the events of one launch to its observers.
#pragma once

#include "devrt/base/options/Options.h"
#include "devrt/engine/exec/HeldFindings.h"
#include "devrt/engine/exec/Observer.h"

#include <thread>
#include <vector>

namespace waste::exec {

inline bool checksEvents() { return runOptions().Checks & (CheckRace | CheckSync); }
inline bool raisesEvents() { return checksEvents() || runOptions().Profiles; }

/// Whether all that a launch does must have one order, and so run on one thread.
inline bool needsOneOrder() {
  const auto &Wanted = runOptions();
  return Wanted.Seed != 0 || Wanted.Profiles ||
         (checksEvents() && (Wanted.IsDebugged || Wanted.QuitOnError));
}

/// Those of one worker.
class Events {
public:
  /// What the compiler knows of an access; see __wasteAccessEvent.
  struct Hints {
    int64_t Stride;
    uint32_t RowWidth;
    abi::Window *Quiet;
  };

  explicit Events(Observers Watching);
  /// The last goes first, so an observer may rely on those before it.
  ~Events();

  void startBlock(BlockRunner &Block);
  void endBlock(BlockRunner &Block);
  void raise(const Event &Raised, uint64_t Base);
  /// Returns the number that it gives the event.
  uint64_t raiseAsync(AsyncEvent Raised);
  void raiseAccess(const Event &Raised, uint64_t Base, const Hints &Known);
  void pause();
  /// Between blocks, for other code that numbers its sites anew.
  void forgetSites();

private:
  static constexpr size_t MostObservers = 12;

  struct Listeners {
    std::array<Observer *, MostObservers> All;
    size_t Count;

    void add(Observer *One) { All[Count++] = One; }
    std::span<Observer *const> list() const { return {All.data(), Count}; }
  };
  struct SiteState {
    KernelRegion Region; ///< Where it last was.
    bool IsKnown;
    bool IsQuiet;         ///< No observer needs its accesses to Region.
    uint64_t Seen;        ///< Events that it had to raise.
    Listeners Interested; ///< Those of Heeding that do not ignore Region.
    Listeners Heeding;
  };
  struct BlockState {
    Attendance Meetings;
    std::vector<abi::Window *> QuietInShared;
  };

  SiteState &stateOf(const abi::EventSite &Site);
  void meetSite(const abi::EventSite &Site);
  void raiseAnyAccess(const Event &Raised, uint64_t Base, const Hints &Known);
  void enterRegion(SiteState &State, const Event &Raised, const KernelRegion &Region);
  void offerToOverlook(SiteState &State, const Event &Raised);
  void keepQuiet(const SiteState &State, const Event &Raised, abi::Window &Quiet);

  Observers Watching;
  uint64_t AsyncCount = 0;
  std::vector<SiteState> Sites;
  std::vector<uint32_t> QuietInShared; ///< The sites that a new block resets.
  PerRunner<BlockState> Blocks;
  KernelRegion Regions[abi::WarpSize]; ///< For an access that reaches several.
};

/// The events of all workers.
class Observation {
public:
  explicit Observation(Watch MakeObservers) : MakeObservers(std::move(MakeObservers)) {}

  /// Before workers start, each of which may then ask for its own.
  void expect(unsigned WorkerCount);
  Events &ofThisThread();
  void forgetSites();

  // The order matters: the end of an observer or of the watch may bring findings.
  HeldFindings Findings;

private:
  Watch MakeObservers;
  std::vector<std::pair<std::unique_ptr<Events>, std::thread::id>> Workers;
  std::mutex Lock;
};

} // namespace waste::exec
