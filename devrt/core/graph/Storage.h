// Lays out the allocations of one graph in as little real memory as their order allows.
//
// A free node leaves a gap, which any allocation that comes after that node may fill. Gaps are cut
// to size and joined with their neighbours, so the sizes need not match. A new allocation takes
// over the gaps that it could have used and did not, which keeps the next one's search short.
#pragma once

#include "devrt/core/graph/GraphMemory.h"
#include "devrt/core/stream/Capture.h"

#include <map>

namespace waste::graph {

class Storage {
public:
  struct Gap {
    Piece Place;
    BlockRef Last; ///< What was there, which may be used again as it is.
  };

  /// For a node that will follow After. Null if there is no room. The gaps that are left over go to
  /// Spare, and are for that node to keep.
  BlockRef allocate(size_t Size, int Device, const stream::Frontier &After,
                    std::vector<Gap> &Spare);
  /// The gaps are free once Holder has run.
  void keep(cudaGraphNode_t Holder, std::vector<Gap> Gaps);

private:
  std::vector<cudaGraphNode_t> findHoldersBefore(const stream::Frontier &After) const;

  std::map<cudaGraphNode_t, std::vector<Gap>> GapsByHolder; ///< Older nodes have lower handles.
};

} // namespace waste::graph
