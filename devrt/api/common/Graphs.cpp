// Calls for whole graphs: their shape, their executable form, their memory and user objects.
#include "devrt/api/common/GraphArguments.h"

#include "devrt/base/options/Devices.h"

#include <algorithm>
#include <climits>
#include <fstream>

using namespace waste;
using namespace waste::api;
using graph::Executable;
using graph::Graph;
using graph::Node;
using graph::UserObject;
using stream::Dependency;
using stream::Frontier;
using stream::StreamRef;

namespace {

bool isPlain(const cudaGraphEdgeData &Edge) {
  return Edge.from_port == 0 && Edge.to_port == 0 && Edge.type == 0;
}

/// Gives the length of the list if Nodes is null, and otherwise fills all *Count places.
cudaError_t giveList(const Frontier &List, cudaGraphNode_t *Nodes, cudaGraphEdgeData *EdgeData,
                     size_t *Count) {
  if (!Count || (Nodes && *Count == 0) || (EdgeData && !Nodes))
    return cudaErrorInvalidValue;
  if (!Nodes)
    return give(Count, List.size());
  for (size_t I = 0; I < *Count; ++I) {
    const Dependency Each = I < List.size() ? List[I] : Dependency{nullptr};
    Nodes[I] = Each.Node;
    if (EdgeData)
      EdgeData[I] = Each.Data;
    else if (!isPlain(Each.Data))
      return cudaErrorLossyQuery;
  }
  return give(Count, std::min(*Count, List.size()));
}

cudaError_t giveNodes(cudaGraph_t Handle, bool RootsOnly, cudaGraphNode_t *Nodes, size_t *Count) {
  return callOn<Graph>(Handle, [&](const Graph &Own) {
    Frontier List;
    for (const auto &Each : Own.nodes())
      if (!RootsOnly || Each->Dependencies.empty())
        List.push_back({Each->handle()});
    return giveList(List, Nodes, nullptr, Count);
  });
}

/// Runs Change(From, To, Index) on each edge, if all of them exist or all do not, as wanted.
template <class Function>
cudaError_t changeEdges(const Graph &Own, const cudaGraphNode_t *From, const cudaGraphNode_t *To,
                        size_t Count, bool MustExist, Function Change) {
  if (Count != 0 && (!From || !To))
    return cudaErrorInvalidValue;
  for (size_t I = 0; I < Count; ++I)
    if (!Own.canPrecede({{From[I]}, {To[I]}}) ||
        Graph::isConnected(*Node::find(From[I]), *Node::find(To[I])) != MustExist)
      return cudaErrorInvalidValue;
  for (size_t I = 0; I < Count; ++I)
    Change(*Node::find(From[I]), *Node::find(To[I]), I);
  return cudaSuccess;
}

template <class Function>
cudaError_t callOnUserObject(cudaUserObject_t Handle, unsigned Count, Function Body) {
  UserObject *Found = UserObject::find(Handle);
  const std::shared_ptr<UserObject> Held = Found ? Found->weak_from_this().lock() : nullptr;
  return Held && Count != 0 && Count <= INT_MAX ? Body(Held) : cudaErrorInvalidValue;
}

} // namespace

cudaError_t api::graphCreate(cudaGraph_t *Handle, unsigned Flags) {
  return callOnDevice([&] {
    return Handle && Flags == 0 ? give(Handle, (new Graph)->handle()) : cudaErrorInvalidValue;
  });
}

cudaError_t api::graphDestroy(cudaGraph_t Handle) {
  return callOn<Graph>(Handle, [](const Graph &Old) {
    if (Old.Parent)
      return cudaErrorInvalidValue;
    if (Old.IsBeingCaptured)
      return cudaErrorIllegalState;
    delete &Old;
    return cudaSuccess;
  });
}

cudaError_t api::graphClone(cudaGraph_t *Clone, cudaGraph_t Handle) {
  return callOn<Graph>(Handle, [&](const Graph &Original) {
    if (Original.isUnique())
      return cudaErrorNotSupported;
    return Clone ? give(Clone, Original.clone().release()->handle()) : cudaErrorInvalidValue;
  });
}

cudaError_t api::graphNodeFindInClone(cudaGraphNode_t *Twin, cudaGraphNode_t Original,
                                      cudaGraph_t Handle) {
  return callOn<Graph>(Handle, [&](const Graph &Clone) {
    for (const auto &Each : Clone.nodes())
      if (Original && Each->ClonedFrom == Original)
        return give(Twin, Each->handle());
    return cudaErrorInvalidValue;
  });
}

cudaError_t api::graphDebugDotPrint(cudaGraph_t Handle, const char *Path, unsigned Flags) {
  return callOn<Graph>(Handle, [&](const Graph &Own) {
    if (!Path)
      return cudaErrorInvalidValue;
    return std::ofstream(Path) << toDot(Own, Flags) << std::flush ? cudaSuccess
                                                                  : cudaErrorOperatingSystem;
  });
}

// Nodes and edges.

cudaError_t api::graphGetNodes(cudaGraph_t Handle, cudaGraphNode_t *Nodes, size_t *Count) {
  return giveNodes(Handle, /*RootsOnly=*/false, Nodes, Count);
}

cudaError_t api::graphGetRootNodes(cudaGraph_t Handle, cudaGraphNode_t *Nodes, size_t *Count) {
  return giveNodes(Handle, /*RootsOnly=*/true, Nodes, Count);
}

cudaError_t api::graphGetEdges(cudaGraph_t Handle, cudaGraphNode_t *From, cudaGraphNode_t *To,
                               cudaGraphEdgeData *EdgeData, size_t *Count) {
  return callOn<Graph>(Handle, [&](const Graph &Own) {
    if (!Count || !From != !To)
      return cudaErrorInvalidValue;
    Frontier Starts;
    Frontier Ends;
    for (const auto &Each : Own.nodes())
      for (const Dependency &Edge : Each->Dependencies) {
        Starts.push_back(Edge);
        Ends.push_back({Each->handle()});
      }
    size_t Room = *Count;
    giveList(Ends, To, nullptr, &Room);
    return giveList(Starts, From, EdgeData, Count);
  });
}

cudaError_t api::graphNodeGetDependencies(cudaGraphNode_t Handle, cudaGraphNode_t *Nodes,
                                          cudaGraphEdgeData *EdgeData, size_t *Count) {
  return callOn<Node>(
      Handle, [&](const Node &Own) { return giveList(Own.Dependencies, Nodes, EdgeData, Count); });
}

cudaError_t api::graphNodeGetDependentNodes(cudaGraphNode_t Handle, cudaGraphNode_t *Nodes,
                                            cudaGraphEdgeData *EdgeData, size_t *Count) {
  return callOn<Node>(
      Handle, [&](const Node &Own) { return giveList(Own.Dependents, Nodes, EdgeData, Count); });
}

cudaError_t api::graphAddDependencies(cudaGraph_t Handle, const cudaGraphNode_t *From,
                                      const cudaGraphNode_t *To, const cudaGraphEdgeData *EdgeData,
                                      size_t Count) {
  return callOn<Graph>(Handle, [&](const Graph &Own) {
    return changeEdges(
        Own, From, To, Count, /*MustExist=*/false, [&](Node &Start, Node &End, size_t Index) {
          Graph::connect(Start, End, EdgeData ? EdgeData[Index] : cudaGraphEdgeData{});
        });
  });
}

cudaError_t api::graphRemoveDependencies(cudaGraph_t Handle, const cudaGraphNode_t *From,
                                         const cudaGraphNode_t *To,
                                         const cudaGraphEdgeData * /*EdgeData*/, size_t Count) {
  return callOn<Graph>(Handle, [&](const Graph &Own) {
    if (Own.hasMemoryNodes())
      return cudaErrorNotSupported;
    return changeEdges(Own, From, To, Count, /*MustExist=*/true,
                       [](Node &Start, Node &End, size_t) { Graph::disconnect(Start, End); });
  });
}

cudaError_t api::graphDestroyNode(cudaGraphNode_t Handle) {
  return callOn<Node>(Handle, [](Node &Old) {
    if (Old.Owner.hasMemoryNodes())
      return cudaErrorNotSupported;
    if (std::ranges::any_of(Old.Bodies, &Graph::IsBeingCaptured))
      return cudaErrorIllegalState;
    Old.Owner.remove(Old);
    return cudaSuccess;
  });
}

// Executable graphs.

cudaError_t api::graphInstantiate(cudaGraphExec_t *Exec, cudaGraph_t Handle,
                                  unsigned long long Flags) {
  return graphInstantiateWithFlags(Exec, Handle, Flags);
}

cudaError_t api::graphInstantiateWithFlags(cudaGraphExec_t *Exec, cudaGraph_t Handle,
                                           unsigned long long Flags) {
  if ((Flags & cudaGraphInstantiateFlagUpload) != 0)
    return cudaErrorInvalidValue;
  cudaGraphInstantiateParams Params{Flags, nullptr, nullptr, cudaGraphInstantiateSuccess};
  return graphInstantiateWithParams(Exec, Handle, &Params);
}

cudaError_t api::graphInstantiateWithParams(cudaGraphExec_t *Exec, cudaGraph_t Handle,
                                            cudaGraphInstantiateParams *Params) {
  return callOn<Graph>(Handle, [&](Graph &Source) {
    if (!Exec || !Params || Params->flags >= 2ULL * cudaGraphInstantiateFlagUseNodePriority)
      return cudaErrorInvalidValue;
    if (const cudaError_t Error = stream::refuseIfUnsafeForCapture())
      return Error;
    return Executable::instantiate(Source, *Params, *Exec);
  });
}

// Queued launches keep what they need.
cudaError_t api::graphExecDestroy(cudaGraphExec_t Exec) {
  return callOn<Executable>(Exec, [](const Executable &Old) {
    if (const cudaError_t Error = stream::refuseIfUnsafeForCapture())
      return Error;
    delete &Old;
    return cudaSuccess;
  });
}

cudaError_t api::graphExecGetFlags(cudaGraphExec_t Exec, unsigned long long *Flags) {
  return callOn<Executable>(Exec, [&](const Executable &Own) { return give(Flags, Own.Flags); });
}

cudaError_t api::graphExecUpdate(cudaGraphExec_t Exec, cudaGraph_t Handle,
                                 cudaGraphExecUpdateResultInfo *Outcome) {
  return callOn<Executable>(Exec, [&](Executable &Own) {
    const Graph *New = Graph::find(Handle);
    if (!New || !Outcome)
      return cudaErrorInvalidValue;
    *Outcome = Own.update(*New);
    return Outcome->result == cudaGraphExecUpdateSuccess ? cudaSuccess
                                                         : cudaErrorGraphExecUpdateFailure;
  });
}

// There is nowhere to upload to.
cudaError_t api::graphUpload(cudaGraphExec_t Exec, cudaStream_t Stream) {
  return callOnStream(Stream, [&](const StreamRef &Target) {
    return Executable::find(Exec) ? stream::refuseIfCaptured(*Target) : cudaErrorInvalidValue;
  });
}

cudaError_t api::graphLaunch(cudaGraphExec_t Exec, cudaStream_t Stream) {
  return callOnStream(Stream, [&](const StreamRef &Target) {
    Executable *Found = Executable::find(Exec);
    return Found ? Found->launch(Target) : cudaErrorInvalidValue;
  });
}

// The memory of all graphs on a device.

cudaError_t api::deviceGraphMemTrim(int Device) {
  return callOnDevice([&] {
    if (!device::exists(Device))
      return cudaErrorInvalidDevice;
    graph::trim(Device);
    return cudaSuccess;
  });
}

cudaError_t api::deviceGetGraphMemAttribute(int Device, cudaGraphMemAttributeType Which,
                                            void *Value) {
  return callOnDevice([&] {
    if (!device::exists(Device))
      return cudaErrorInvalidDevice;
    const graph::MemoryUse Use = graph::memoryUseOn(Device);
    const std::array Values{Use.Current, Use.MostUsed, Use.Current, Use.MostReserved};
    return isAtMost(Which, cudaGraphMemAttrReservedMemHigh)
               ? give(static_cast<uint64_t *>(Value), Values[Which])
               : cudaErrorInvalidValue;
  });
}

cudaError_t api::deviceSetGraphMemAttribute(int Device, cudaGraphMemAttributeType Which,
                                            void *Value) {
  return callOnDevice([&] {
    if (!device::exists(Device))
      return cudaErrorInvalidDevice;
    const bool IsOfUse = Which == cudaGraphMemAttrUsedMemHigh;
    if (!Value || *static_cast<uint64_t *>(Value) != 0 ||
        (!IsOfUse && Which != cudaGraphMemAttrReservedMemHigh))
      return cudaErrorInvalidValue;
    graph::resetHighMark(Device,
                         IsOfUse ? &graph::MemoryUse::MostUsed : &graph::MemoryUse::MostReserved);
    return cudaSuccess;
  });
}

// User objects.

cudaError_t api::userObjectCreate(cudaUserObject_t *Handle, void *Pointer, cudaHostFn_t Destroy,
                                  unsigned Count, unsigned Flags) {
  if (!Handle || !Destroy || Count == 0 || Count > INT_MAX ||
      Flags != cudaUserObjectNoDestructorSync)
    return cudaErrorInvalidValue;
  const auto New = std::make_shared<UserObject>(cudaHostNodeParams{Destroy, Pointer});
  New->retain(Count);
  return give(Handle, New->handle());
}

cudaError_t api::userObjectRetain(cudaUserObject_t Handle, unsigned Count) {
  return callOnUserObject(Handle, Count, [&](const auto &Object) {
    Object->retain(Count);
    return cudaSuccess;
  });
}

cudaError_t api::userObjectRelease(cudaUserObject_t Handle, unsigned Count) {
  return callOnUserObject(Handle, Count,
                          [&](const auto &Object) { return require(Object->release(Count)); });
}

cudaError_t api::graphRetainUserObject(cudaGraph_t Holder, cudaUserObject_t Handle, unsigned Count,
                                       unsigned Flags) {
  return callOnUserObject(Handle, Count, [&](const auto &Object) {
    Graph *Found = Graph::find(Holder);
    if (!Found || !hasOnly(Flags, cudaGraphUserObjectMove) ||
        (Flags == cudaGraphUserObjectMove && !Object->release(Count)))
      return cudaErrorInvalidValue;
    Found->UserObjects[Object] += Count;
    return cudaSuccess;
  });
}

cudaError_t api::graphReleaseUserObject(cudaGraph_t Holder, cudaUserObject_t Handle,
                                        unsigned Count) {
  return callOnUserObject(Handle, Count, [&](const auto &Object) {
    Graph *Found = Graph::find(Holder);
    if (!Found || !Found->UserObjects.contains(Object) || Found->UserObjects[Object] < Count)
      return cudaErrorInvalidValue;
    if ((Found->UserObjects[Object] -= Count) == 0)
      Found->UserObjects.erase(Object);
    return cudaSuccess;
  });
}
