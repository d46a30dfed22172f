// A plan as a flat list of operations, which a launch queues in one stream.
//
// Kernels share all the CPUs anyway, so branches would gain nothing by running side by side. The
// checks must still see them as unordered: each entry names the entries that it depends on, and
// lies on a lane, a chain of entries each of which depends on the one before.
//
//   a ──> b ──> d        entry   begin  a  b  c  d  end
//   └───> c ────┘        lane      -    0  0  1  0   -
#pragma once

#include "devrt/graph/Plan.h"

namespace waste::graph {

struct Schedule {
  struct Entry {
    stream::OperationRef Work;
    std::vector<size_t> After;
    size_t Lane;
  };

  explicit Schedule(const Plan &Whole);

  /// The first entry sets the conditions' defaults, and the last keeps alive what the others use.
  std::vector<Entry> Entries;
  size_t LaneCount = 0;
  std::vector<MemoryChange> MemoryChanges;
};

} // namespace waste::graph
