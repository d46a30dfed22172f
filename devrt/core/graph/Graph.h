// A graph as the program builds it. As in CUDA, one thread at a time may use a graph.
#pragma once

#include "devrt/core/graph/Content.h"
#include "devrt/core/graph/Storage.h"
#include "devrt/core/graph/UserObject.h"
#include "devrt/core/stream/Capture.h"

namespace waste::graph {

class Graph;

class Node : public Registered<Node, cudaGraphNode_t, 0x54> {
public:
  Node(Graph &Owner, Content What) : Owner(Owner), What(std::move(What)) {}

  /// Gives it a child graph, or the next body of a conditional.
  void adopt(std::unique_ptr<Graph> Body);

  Graph &Owner;
  Content What;
  stream::Frontier Dependencies, Dependents;
  std::vector<std::unique_ptr<Graph>> Bodies;
  std::vector<cudaGraph_t> BodyHandles;
  cudaGraphNode_t ClonedFrom = nullptr;
};

/// The program owns those that have no parent.
class Graph : public Registered<Graph, cudaGraph_t, 0x53> {
public:
  Graph() = default;

  const std::vector<std::unique_ptr<Node>> &nodes() const { return Nodes; }

  /// Whether these are nodes of this graph, each named once.
  bool canPrecede(const stream::Frontier &After) const;
  /// After must be such that it canPrecede.
  Node &add(Content What, const stream::Frontier &After);
  cudaError_t addAllocation(cudaMemAllocNodeParamsV2 &Params, const stream::Frontier &After,
                            Node *&Result);
  cudaError_t addFree(void *Pointer, const stream::Frontier &After, Node *&Result);
  cudaError_t addConditional(cudaConditionalNodeParams &Params, const stream::Frontier &After,
                             Node *&Result);
  void remove(Node &Old);

  static bool isConnected(const Node &From, const Node &To);
  static void connect(Node &From, Node &To, cudaGraphEdgeData Data);
  static void disconnect(Node &From, Node &To);
  /// Whether each node of Earlier is one of Later, or leads to one.
  static bool leadsTo(const stream::Frontier &Earlier, const stream::Frontier &Later);

  /// Whether it or a graph within it has a node of this type.
  bool has(cudaGraphNodeType Type) const;
  bool hasMemoryNodes() const;
  /// Memory and conditional nodes have state, so such a graph has no clone and one instance.
  bool isUnique() const { return hasMemoryNodes() || has(cudaGraphNodeTypeConditional); }
  /// It must not be unique.
  std::unique_ptr<Graph> clone() const;

  Node *Parent = nullptr;
  bool IsBeingCaptured = false;
  std::vector<std::shared_ptr<Condition>> Conditions;
  std::map<std::shared_ptr<UserObject>, uint64_t> UserObjects; ///< With their counts.
  std::weak_ptr<const void> Instance; ///< Lives as long as its latest executable graph.

private:
  std::shared_ptr<Condition> findCondition(cudaGraphConditionalHandle Handle) const;

  std::vector<std::unique_ptr<Node>> Nodes; ///< In the order of their making.
  Storage Layout;
};

/// Writes the graph in Graphviz's language. Flags are cudaGraphDebugDotFlags.
std::string toDot(const Graph &Whole, unsigned Flags);

/// What a capture into Target needs. One that OwnsTarget destroys it if the capture fails.
std::unique_ptr<stream::Recorder> recordInto(Graph &Target, bool OwnsTarget);

} // namespace waste::graph
