// The copies of 4, 8 or 16 bytes that the lanes of one warp have in flight.
//
// An instruction's copies are one batch, checked together as they are issued. Each lane's copy
// keeps the number of its group, since lanes need not commit together.
#pragma once

#include "devrt/engine/exec/AsyncCall.h"

#include <memory>
#include <vector>

namespace waste::exec {

using LaneCounts = std::array<uint32_t, abi::WarpSize>;

class SmallCopies {
public:
  /// Committed has the number of groups that each lane has closed.
  void issue(const AsyncCall &Call, const LaneCounts &Committed);
  /// Completes the lanes' closed groups, but for the last Allowed.
  void landGroups(uint32_t Lanes, const LaneCounts &Committed, uint32_t Allowed);

  /// Stands for all that the lanes have issued so far.
  uint64_t markOf(uint32_t Lanes) const;
  void landUpTo(uint32_t Lanes, uint64_t Mark);
  void landAll() { landUpTo(UINT32_MAX, UINT64_MAX); }

private:
  struct Batch {
    char *To[abi::WarpSize];
    const char *From[abi::WarpSize];
    LaneCounts Group;
    uint8_t Bytes[abi::WarpSize]; ///< That are read, for the lanes in Partial.
    uint32_t Lanes, Partial;
    const abi::AsyncSite *Site;
    uint64_t Number;

    void land(uint32_t Due);
  };

  Batch &batchFor(const AsyncCall &Call);
  static void admitLane(const AsyncCall &Call, unsigned Lane, Batch &Into);
  void dropEmpty();

  /// The first Used are in flight, oldest first.
  std::vector<std::unique_ptr<Batch>> Batches;
  size_t Used = 0;
  uint64_t LastNumber = 0;
};

} // namespace waste::exec
