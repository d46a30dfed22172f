#include "devrt/core/graph/Graph.h"

#include "devrt/core/device/Properties.h"

#include <algorithm>
#include <set>

namespace waste::graph {

using stream::Dependency;
using stream::Frontier;

void Node::adopt(std::unique_ptr<Graph> Body) {
  Body->Parent = this;
  BodyHandles.push_back(Body->handle());
  Bodies.push_back(std::move(Body));
}

bool Graph::canPrecede(const Frontier &After) const {
  std::set<cudaGraphNode_t> Seen;
  return std::ranges::all_of(After, [&](const Dependency &Each) {
    const Node *Found = Node::find(Each.Node);
    return Found && &Found->Owner == this && Seen.insert(Each.Node).second;
  });
}

Node &Graph::add(Content What, const Frontier &After) {
  Node &New = *Nodes.emplace_back(std::make_unique<Node>(*this, std::move(What)));
  for (const Dependency &Each : After)
    connect(*Node::find(Each.Node), New, Each.Data);
  return New;
}

cudaError_t Graph::addAllocation(cudaMemAllocNodeParamsV2 &Params, const Frontier &After,
                                 Node *&Result) {
  const cudaMemPoolProps &Wanted = Params.poolProps;
  if (Params.bytesize == 0 || Wanted.allocType != cudaMemAllocationTypePinned ||
      Wanted.handleTypes != cudaMemHandleTypeNone ||
      Wanted.location.type != cudaMemLocationTypeDevice || !device::exists(Wanted.location.id) ||
      (Params.accessDescCount != 0 && !Params.accessDescs))
    return cudaErrorInvalidValue;
  std::vector<Storage::Gap> Spare;
  BlockRef Memory = Layout.allocate(Params.bytesize, Wanted.location.id, After, Spare);
  if (!Memory)
    return cudaErrorMemoryAllocation;
  Memory->Home = handle();
  Memory->FreedAtHomeBy = nullptr;
  Params.dptr = Memory->Pointer;

  auto Access = std::make_shared<std::vector<cudaMemAccessDesc>>(
      Params.accessDescs, Params.accessDescs + Params.accessDescCount);
  Content What{.ParamsStorage = Access, .Memory = std::move(Memory)};
  What.Params.type = cudaGraphNodeTypeMemAlloc;
  What.Params.alloc = {Wanted, Access->data(), Access->size(), Params.bytesize, Params.dptr};
  Result = &add(std::move(What), After);
  Layout.keep(Result->handle(), std::move(Spare));
  return cudaSuccess;
}

cudaError_t Graph::addFree(void *Pointer, const Frontier &After, Node *&Result) {
  const BlockRef Memory = Block::find(Pointer);
  const bool IsAtHome = Memory && Memory->Home == handle();
  const auto FreesIt = [&](const auto &Each) { return Each->What.Memory == Memory; };
  if (!Memory || Memory->FreedAtHomeBy ||
      (IsAtHome ? Memory->IsFreedByAnotherGraph : std::ranges::any_of(Nodes, FreesIt)))
    return cudaErrorInvalidValue;
  Content What{.Memory = Memory};
  What.Params.type = cudaGraphNodeTypeMemFree;
  What.Params.free = {Pointer};
  Result = &add(std::move(What), After);
  if (IsAtHome) {
    Memory->FreedAtHomeBy = Result->handle();
    Layout.keep(Result->handle(), {{Memory->Place, Memory}});
  } else {
    Memory->IsFreedByAnotherGraph = true;
  }
  return cudaSuccess;
}

std::shared_ptr<Condition> Graph::findCondition(cudaGraphConditionalHandle Handle) const {
  for (const std::shared_ptr<Condition> &Each : Conditions)
    if (Each->Handle == Handle)
      return Each;
  return Parent ? Parent->Owner.findCondition(Handle) : nullptr;
}

cudaError_t Graph::addConditional(cudaConditionalNodeParams &Params, const Frontier &After,
                                  Node *&Result) {
  const unsigned MostBodies = Params.type == cudaGraphCondTypeIf       ? 2
                              : Params.type == cudaGraphCondTypeWhile  ? 1
                              : Params.type == cudaGraphCondTypeSwitch ? UINT16_MAX
                                                                       : 0;
  const std::shared_ptr<Condition> Test = findCondition(Params.handle);
  if (!Test || Test->IsUsed || Params.size == 0 || Params.size > MostBodies)
    return cudaErrorInvalidValue;
  Test->IsUsed = true;
  Result = &add({.Test = Test}, After);
  for (unsigned I = 0; I < Params.size; ++I)
    Result->adopt(std::make_unique<Graph>());
  Params.phGraph_out = Result->BodyHandles.data();
  Result->What.Params.type = cudaGraphNodeTypeConditional;
  Result->What.Params.conditional = Params;
  return cudaSuccess;
}

void Graph::remove(Node &Old) {
  while (!Old.Dependencies.empty())
    disconnect(*Node::find(Old.Dependencies.back().Node), Old);
  while (!Old.Dependents.empty())
    disconnect(Old, *Node::find(Old.Dependents.back().Node));
  if (Old.What.Test)
    Old.What.Test->IsUsed = false;
  Nodes.erase(std::ranges::find(Nodes, &Old, &std::unique_ptr<Node>::get));
}

bool Graph::isConnected(const Node &From, const Node &To) {
  if (From.Dependents.size() < To.Dependencies.size())
    return std::ranges::count(From.Dependents, To.handle(), &Dependency::Node) != 0;
  return std::ranges::count(To.Dependencies, From.handle(), &Dependency::Node) != 0;
}

void Graph::connect(Node &From, Node &To, cudaGraphEdgeData Data) {
  From.Dependents.push_back({To.handle(), Data});
  To.Dependencies.push_back({From.handle(), Data});
}

void Graph::disconnect(Node &From, Node &To) {
  std::erase_if(From.Dependents, [&](const Dependency &Each) { return Each.Node == To.handle(); });
  std::erase_if(To.Dependencies,
                [&](const Dependency &Each) { return Each.Node == From.handle(); });
}

bool Graph::leadsTo(const Frontier &Earlier, const Frontier &Later) {
  std::set<cudaGraphNode_t> Missing;
  for (const Dependency &Each : Earlier)
    Missing.insert(Each.Node);
  std::set<cudaGraphNode_t> Seen;
  Frontier Reached = Later;
  for (size_t I = 0; I < Reached.size() && !Missing.empty(); ++I) {
    const cudaGraphNode_t Next = Reached[I].Node;
    Missing.erase(Next);
    if (const Node *Found = Node::find(Next); Found && Seen.insert(Next).second)
      Reached.insert(Reached.end(), Found->Dependencies.begin(), Found->Dependencies.end());
  }
  return Missing.empty();
}

bool Graph::has(cudaGraphNodeType Type) const {
  return std::ranges::any_of(Nodes, [&](const auto &Each) {
    return Each->What.type() == Type ||
           std::ranges::any_of(Each->Bodies, [&](const auto &Body) { return Body->has(Type); });
  });
}

bool Graph::hasMemoryNodes() const {
  return has(cudaGraphNodeTypeMemAlloc) || has(cudaGraphNodeTypeMemFree);
}

std::unique_ptr<Graph> Graph::clone() const {
  auto Copy = std::make_unique<Graph>();
  Copy->UserObjects = UserObjects;
  std::unordered_map<cudaGraphNode_t, Node *> Twins;
  for (const auto &Original : Nodes) {
    Node &Twin = Copy->add(Original->What, {});
    Twin.ClonedFrom = Original->handle();
    for (const auto &Body : Original->Bodies)
      Twin.adopt(Body->clone());
    Twins[Original->handle()] = &Twin;
  }
  for (const auto &Original : Nodes)
    for (const Dependency &Each : Original->Dependencies)
      connect(*Twins[Each.Node], *Twins[Original->handle()], Each.Data);
  return Copy;
}

} // namespace waste::graph
