// An executable graph's own copy of a graph, which later changes to that graph do not touch.
#pragma once

#include "devrt/core/graph/Graph.h"

namespace waste::graph {

struct Plan {
  struct Part {
    cudaGraphNode_t Source;
    Content What;
    std::vector<size_t> After{}; ///< In the order of the node's edges.
    std::vector<Plan> Bodies{};
    bool IsEnabled = true;
    bool IsDependent = false; ///< No edge from a kernel makes it wait for that kernel's end.
  };

  std::vector<Part> Parts;
  std::vector<size_t> Order; ///< One that respects the edges.
  std::vector<std::shared_ptr<Condition>> Conditions;
  std::vector<std::shared_ptr<UserObject>> UserObjects;
};

/// Blames a node if it can.
cudaGraphInstantiateResult makePlan(const Graph &Source, Plan &Result, cudaGraphNode_t &Blamed);

/// Whether an executable graph lets a node change so. Its type must be the same.
bool mayBecome(const Content &Old, const Content &New);

/// Gives each part of Old the content of its counterpart in New, or changes nothing and says why.
cudaGraphExecUpdateResultInfo update(Plan &Old, const Graph &New);

} // namespace waste::graph
