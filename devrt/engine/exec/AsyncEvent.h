// What the observers hear of asynchronous operations. The accesses of one are ordinary events,
// which its thread raises as it issues it, whenever the bytes move.
#pragma once

#include "devrt/base/abi/AsyncABI.h"

namespace waste::exec {

class BlockRunner;

struct AsyncEvent {
  enum Kind : uint8_t {
    Starts, ///< The accesses up to IsIssued are an operation's. It ends on Mbarrier, or in a group.
    IsIssued,
    Commits,
    Waits,              ///< For all but the last Amount groups.
    ArrivesAfterCopies, ///< Or after the work of a tensor core.
    Passes,             ///< A test of Mbarrier succeeds.
    FencesProxy,
    UsesSums, ///< Of the product whose start had the number Amount.
    // These are of no thread, and have no site.
    Signals, ///< What started or arrived with the number Amount counts for Mbarrier's open phase.
    EndsPhase,
  };

  Kind What;
  BlockRunner &Block;
  uint64_t Mbarrier = 0, Amount = 0;
  const abi::AsyncSite *Site = nullptr;
  uint32_t Warp = 0, Lanes = 0;
  uint64_t Number = 0; ///< Counts a worker's events of this kind from 1.
};

} // namespace waste::exec
