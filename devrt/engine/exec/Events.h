// Hands the events of one launch to its observers.
#pragma once

#include "devrt/base/options/Options.h"
#include "devrt/engine/exec/Observer.h"

#include <vector>

namespace waste::exec {

inline bool checksEvents() { return runOptions().Checks & (CheckRace | CheckInit | CheckSync); }
inline bool raisesEvents() { return checksEvents() || runOptions().Profiles; }

class Events {
public:
  explicit Events(std::vector<std::unique_ptr<Observer>> Observers)
      : Observers(std::move(Observers)) {}

  /// In order, so that the last may hold a lock for the others.
  ~Events() {
    for (auto &Each : Observers)
      Each.reset();
  }

  void startBlock(BlockRunner &Block);
  bool overlooks(const abi::EventSite &Site, uint32_t Lanes, const uint64_t *Addresses) const;
  void raise(const Event &Raised, uint64_t Base);
  void pause();
  /// Between blocks, for other code that numbers its sites anew.
  void forgetSites() {
    Sites.clear();
    QuietInShared.clear();
  }

private:
  /// Accesses that no observer needs to see.
  struct Overlooked {
    uint64_t Begin = 0, Size = 0;
    uint64_t Seen = 0; ///< Events that it had to raise.
  };
  struct SiteState {
    Overlooked Quiet;
    KernelRegion LastRegion{};
    std::vector<Observer *> Heeding;
    bool IsKnown = false;
  };

  SiteState &stateOf(const abi::EventSite &Site);
  void offerToOverlook(const Event &Raised, const KernelRegion &Region);
  void raiseAccess(const Event &Raised, uint64_t Base);
  const KernelRegion *regionOf(const Event &Raised, unsigned Lane, uint64_t Base);

  std::vector<std::unique_ptr<Observer>> Observers;
  std::vector<SiteState> Sites;
  std::vector<uint32_t> QuietInShared; ///< The sites that a new block resets.
  KernelRegion Regions[abi::WarpSize]{};
};

} // namespace waste::exec
