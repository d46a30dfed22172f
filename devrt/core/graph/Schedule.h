// A plan as a flat list of operations, for the scheduler.
//
// Each entry names the entries that it depends on, and lies on a lane, a chain of entries each of
// which depends on the one before. A lane is a stream of its own, so branches are as free of each
// other as streams are, and may wait for each other through memory.
//
//   a ──> b ──> d        entry   begin  a  b  c  d  end
//   └───> c ────┘        lane      -    0  0  1  0   -
#pragma once

#include "devrt/core/graph/Plan.h"
#include "devrt/core/stream/Scheduler.h"

namespace waste::graph {

struct Schedule {
  /// The body of a conditional node leaves its conditions and its objects to the whole graph.
  Schedule(const Plan &Source, bool IsBody);

  /// On the calling thread's device.
  std::vector<stream::StreamRef> makeLanes(const std::string &Name, int Priority) const;

  /// The first entry sets the conditions' defaults, and the last keeps alive what the others use.
  std::vector<stream::LaneWork> Entries;
  size_t LaneCount = 0;
  std::vector<MemoryChange> MemoryChanges;
};

} // namespace waste::graph
