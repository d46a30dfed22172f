// What a node does. Graphs, their clones and executable graphs each hold a copy.
#pragma once

#include "devrt/core/graph/GraphMemory.h"
#include "devrt/core/module/KernelLaunch.h"

#include <map>

namespace waste::graph {

/// The value that a conditional node tests. Kernels set it, so it lives in device memory, and its
/// handle is its address.
class Condition {
public:
  /// Null if there is no room.
  static std::shared_ptr<Condition> create(std::optional<unsigned> Default);

  Condition(uint64_t Address, std::optional<unsigned> Default);
  Condition(const Condition &) = delete;
  Condition &operator=(const Condition &) = delete;
  ~Condition();

  const cudaGraphConditionalHandle Handle;
  const std::optional<unsigned> Default; ///< Given to it at each launch.
  unsigned &Value;
  bool IsUsed = false;
};

struct Content {
  /// Null where the node's type says all: empty, child graph, memory and conditional nodes.
  stream::OperationRef Work{};
  /// As the program reads them back.
  cudaGraphNodeParams Params{cudaGraphNodeTypeEmpty, {}, {}, 0};
  std::shared_ptr<void> ParamsStorage{}; ///< The array that Params points to, if any.
  std::map<cudaLaunchAttributeID, cudaLaunchAttributeValue> Attributes{};
  BlockRef Memory{};
  std::shared_ptr<Condition> Test{};

  cudaGraphNodeType type() const { return Params.type; }
  /// Null for other work, and for a library's routine, which counts as a kernel.
  const module::KernelLaunch *launch() const;
};

/// The node that does Work.
Content contentOf(stream::OperationRef Work);

bool belongsToKernelNodes(cudaLaunchAttributeID Id);
/// For a kernel node.
cudaError_t getAttribute(const Content &Kernel, cudaLaunchAttributeID Id,
                         cudaLaunchAttributeValue &Value);
cudaError_t setAttribute(Content &Kernel, cudaLaunchAttributeID Id,
                         const cudaLaunchAttributeValue &Value);

/// Gives a node new parameters of its own type. A kernel node keeps its attributes.
cudaError_t replace(Content &Old, Content New);

} // namespace waste::graph
