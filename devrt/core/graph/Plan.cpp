#include "devrt/core/graph/Plan.h"

#include <algorithm>
#include <queue>
#include <tuple>

namespace waste::graph {
namespace {

/// Keeps to the order in which the nodes were made, where the edges allow. Leaves out the nodes of
/// a cycle.
std::vector<size_t> sortTopologically(const std::vector<Plan::Part> &Parts) {
  std::vector<std::vector<size_t>> Followers(Parts.size());
  std::vector<size_t> Unmet(Parts.size());
  std::priority_queue<size_t, std::vector<size_t>, std::greater<>> Ready;
  for (size_t I = 0; I < Parts.size(); ++I) {
    for (const size_t Earlier : Parts[I].After)
      Followers[Earlier].push_back(I);
    Unmet[I] = Parts[I].After.size();
    if (Unmet[I] == 0)
      Ready.push(I);
  }
  std::vector<size_t> Order;
  while (!Ready.empty()) {
    Order.push_back(Ready.top());
    Ready.pop();
    for (const size_t Follower : Followers[Order.back()])
      if (--Unmet[Follower] == 0)
        Ready.push(Follower);
  }
  return Order;
}

bool needsTheHost(const Graph &Body) {
  return Body.has(cudaGraphNodeTypeHost) || Body.has(cudaGraphNodeTypeEventRecord) ||
         Body.has(cudaGraphNodeTypeWaitEvent) || Body.hasMemoryNodes();
}

bool isDependent(const Node &Launch) {
  bool HasEarlyEdge = false;
  for (const stream::Dependency &Edge : Launch.Dependencies)
    if (Edge.Data.from_port == cudaGraphKernelNodePortProgrammatic)
      HasEarlyEdge = true;
    else if (Node::find(Edge.Node)->What.launch())
      return false;
  return HasEarlyEdge && Launch.What.launch();
}

std::vector<size_t> sinksOf(const Plan &Whole) {
  std::vector<bool> HasFollower(Whole.Parts.size());
  for (const Plan::Part &Each : Whole.Parts)
    for (const size_t Earlier : Each.After)
      HasFollower[Earlier] = true;
  std::vector<size_t> Sinks;
  for (size_t I = 0; I < HasFollower.size(); ++I)
    if (!HasFollower[I])
      Sinks.push_back(I);
  return Sinks;
}

bool isOneRow(const cudaMemcpy3DParms &Copy) { return Copy.extent.height * Copy.extent.depth <= 1; }

auto shapeOf(const cudaMemsetParamsV2 &Fill) {
  return std::tuple(Fill.height, Fill.width, Fill.pitch, Fill.elementSize);
}

auto operandsOf(const cudaMemcpy3DParms &Copy) {
  auto Side = [](cudaArray_t Array, cudaPos At, const cudaPitchedPtr &Memory) {
    return std::tuple(Array, At.x, At.y, At.z, Memory.ptr, Memory.pitch);
  };
  return std::tuple(Side(Copy.dstArray, Copy.dstPos, Copy.dstPtr),
                    Side(Copy.srcArray, Copy.srcPos, Copy.srcPtr), Copy.extent.width,
                    Copy.extent.height, Copy.extent.depth);
}

/// Pairs nodes as CUDA does: the sinks in the order of their making, and from there backwards along
/// each node's edges in their order. Old is left half changed on failure.
cudaGraphExecUpdateResultInfo takeContents(Plan &Old, Plan &New) {
  if (Old.Parts.size() != New.Parts.size())
    return {cudaGraphExecUpdateErrorTopologyChanged, nullptr, nullptr};
  const std::vector<size_t> OldSinks = sinksOf(Old);
  const std::vector<size_t> NewSinks = sinksOf(New);
  if (OldSinks.size() != NewSinks.size())
    return {cudaGraphExecUpdateErrorTopologyChanged, New.Parts[NewSinks.back()].Source, nullptr};

  std::map<size_t, size_t> Counterparts;
  std::vector<size_t> Unvisited = OldSinks;
  for (size_t I = 0; I < OldSinks.size(); ++I)
    Counterparts[OldSinks[I]] = NewSinks[I];
  while (!Unvisited.empty()) {
    Plan::Part &From = Old.Parts[Unvisited.back()];
    Plan::Part &To = New.Parts[Counterparts[Unvisited.back()]];
    Unvisited.pop_back();
    if (From.After.size() != To.After.size())
      return {cudaGraphExecUpdateErrorTopologyChanged, To.Source, nullptr};
    if (From.What.type() != To.What.type())
      return {cudaGraphExecUpdateErrorNodeTypeChanged, To.Source, nullptr};
    if (From.Bodies.size() != To.Bodies.size() || !mayBecome(From.What, To.What))
      return {cudaGraphExecUpdateErrorParametersChanged, To.Source, nullptr};
    for (size_t I = 0; I < From.After.size(); ++I)
      if (const auto [Pair, IsNew] = Counterparts.emplace(From.After[I], To.After[I]); IsNew)
        Unvisited.push_back(From.After[I]);
      else if (Pair->second != To.After[I])
        return {cudaGraphExecUpdateErrorTopologyChanged, To.Source, New.Parts[To.After[I]].Source};
    for (size_t I = 0; I < From.Bodies.size(); ++I)
      if (const auto Outcome = takeContents(From.Bodies[I], To.Bodies[I]); Outcome.result)
        return Outcome;
    From.What = To.What;
  }
  Old.Conditions = New.Conditions;
  Old.UserObjects = New.UserObjects;
  return {};
}

} // namespace

cudaGraphInstantiateResult makePlan(const Graph &Source, Plan &Result, cudaGraphNode_t &Blamed) {
  Result.Conditions = Source.Conditions;
  if (!std::ranges::all_of(Result.Conditions, &Condition::IsUsed))
    return cudaGraphInstantiateConditionalHandleUnused;
  for (const auto &[Object, Count] : Source.UserObjects)
    Result.UserObjects.push_back(Object);

  std::unordered_map<cudaGraphNode_t, size_t> Indices;
  for (const auto &Each : Source.nodes())
    Indices.emplace(Each->handle(), Indices.size());
  Result.Parts.reserve(Indices.size());
  for (const auto &Each : Source.nodes()) {
    Plan::Part &Copy = Result.Parts.emplace_back(Plan::Part{Each->handle(), Each->What});
    for (const stream::Dependency &Edge : Each->Dependencies)
      Copy.After.push_back(Indices[Edge.Node]);
    Copy.IsDependent = isDependent(*Each);
    for (const auto &Body : Each->Bodies) {
      if (Each->What.Test && needsTheHost(*Body)) {
        Blamed = Each->handle();
        return cudaGraphInstantiateNodeOperationNotSupported;
      }
      if (const auto Flaw = makePlan(*Body, Copy.Bodies.emplace_back(), Blamed))
        return Flaw;
    }
  }
  Result.Order = sortTopologically(Result.Parts);
  return Result.Order.size() == Result.Parts.size() ? cudaGraphInstantiateSuccess
                                                    : cudaGraphInstantiateInvalidStructure;
}

bool mayBecome(const Content &Old, const Content &New) {
  const cudaGraphNodeParams &Before = Old.Params, &After = New.Params;
  switch (Old.type()) {
  case cudaGraphNodeTypeMemcpy:
    return (isOneRow(Before.memcpy.copyParams) && isOneRow(After.memcpy.copyParams)) ||
           operandsOf(Before.memcpy.copyParams) == operandsOf(After.memcpy.copyParams);
  case cudaGraphNodeTypeMemset:
    return (Before.memset.height <= 1 && After.memset.height <= 1) ||
           shapeOf(Before.memset) == shapeOf(After.memset);
  case cudaGraphNodeTypeConditional:
    return Before.conditional.type == After.conditional.type;
  default:
    return true;
  }
}

cudaGraphExecUpdateResultInfo update(Plan &Old, const Graph &New) {
  Plan Wanted;
  if (cudaGraphNode_t Blamed = nullptr; makePlan(New, Wanted, Blamed))
    return {cudaGraphExecUpdateError, Blamed, nullptr};
  Plan Changed = Old;
  const cudaGraphExecUpdateResultInfo Outcome = takeContents(Changed, Wanted);
  if (Outcome.result == cudaGraphExecUpdateSuccess)
    Old = std::move(Changed);
  return Outcome;
}

} // namespace waste::graph
