// Hands the events of one launch to its observers.
#pragma once

#include "devrt/exec/Observer.h"
#include "devrt/options/Options.h"

#include <vector>

namespace waste::exec {

inline bool raisesEvents() { return runOptions().Checks & (CheckRace | CheckInit | CheckSync); }

class Events {
public:
  explicit Events(std::vector<std::unique_ptr<Observer>> Observers)
      : Observers(std::move(Observers)) {}

  /// In order, so that the last may hold a lock for the others.
  ~Events() {
    for (auto &Each : Observers)
      Each.reset();
  }

  void startBlock(Worker &Block);
  void raise(const Event &Raised, uint64_t Base);
  void pause();

private:
  void raiseAccess(const Event &Raised, uint64_t Base);
  const KernelRegion *regionOf(const Event &Raised, unsigned Lane, uint64_t Base);

  std::vector<std::unique_ptr<Observer>> Observers;
  std::vector<KernelRegion> LastRegions; ///< By site.
  KernelRegion Regions[abi::WarpSize]{};
};

} // namespace waste::exec
