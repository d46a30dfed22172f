// What the calls for graphs share: finding what their handles name.
#pragma once

#include "devrt/api/common/Handles.h"
#include "devrt/core/graph/Executable.h"

namespace waste::api {

/// Runs Body(Object &) as the body of a call. Object is a graph, a node or an executable graph.
template <class Object, class Handle, class Function>
cudaError_t callOn(Handle Key, Function Body) {
  return callOnDevice([&] {
    Object *Found = Object::find(Key);
    return Found ? Body(*Found) : cudaErrorInvalidValue;
  });
}

/// Nodes that something is to depend on, as the program lists them.
struct NodeList {
  const cudaGraphNode_t *Nodes;
  size_t Count;
  const cudaGraphEdgeData *EdgeData = nullptr;

  /// Nothing unless they are nodes of Within, each named once.
  std::optional<stream::Frontier> in(const graph::Graph &Within) const {
    stream::Frontier Listed;
    for (size_t I = 0; Nodes && I < Count; ++I)
      Listed.push_back({Nodes[I], EdgeData ? EdgeData[I] : cudaGraphEdgeData{}});
    return Listed.size() == Count && Within.canPrecede(Listed) ? std::optional(Listed)
                                                               : std::nullopt;
  }
};

} // namespace waste::api
