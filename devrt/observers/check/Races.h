// The race check.
#pragma once

#include "devrt/observers/check/Ordering.h"

namespace waste::check {

class RaceLog;

/// What the workers of one launch share. A log reports its races once nobody holds it.
class RaceLogs {
public:
  explicit RaceLogs(const exec::Grid &Launch) : Launch(Launch) {}

  /// The log of what follows this many openings of the grid's barrier, which must be all so far.
  std::shared_ptr<RaceLog> after(uint64_t GridBarriers);

  const exec::Grid &Launch;

private:
  std::mutex Lock;
  std::shared_ptr<RaceLog> Latest;
  uint64_t Openings = 0;
};

std::unique_ptr<exec::Observer> watchRaces(RaceLogs &Logs, Ordering &Order);

} // namespace waste::check
