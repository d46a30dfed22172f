// Calls for the nodes of graphs.
//
// Most types of node have three: one adds a node, one changes it, and one changes what it became in
// an executable graph. All three make the node's content in the same way.
#include "devrt/api/common/GraphArguments.h"
#include "devrt/api/common/NodeContents.h"

#include <cstring>

using namespace waste;
using namespace waste::api;
using graph::Content;
using graph::Executable;
using graph::Graph;
using graph::Node;
using graph::Plan;
using stream::Frontier;

namespace {

/// Add is `cudaError_t (Graph &, const Frontier &, Node *&)`.
template <class Function>
cudaError_t addWith(cudaGraphNode_t *New, cudaGraph_t Into, NodeList After, Function Add) {
  return callOn<Graph>(Into, [&](Graph &Own) {
    const std::optional<Frontier> Dependencies = After.in(Own);
    if (!New || !Dependencies)
      return cudaErrorInvalidValue;
    Node *Added = nullptr;
    const cudaError_t Error = Add(Own, *Dependencies, Added);
    return Error != cudaSuccess ? Error : give(New, Added->handle());
  });
}

cudaError_t addNode(cudaGraphNode_t *New, cudaGraph_t Into, NodeList After,
                    const ContentMaker &Make) {
  return addWith(New, Into, After, [&](Graph &Own, const Frontier &Dependencies, Node *&Added) {
    Content What;
    const cudaError_t Error = Make(What);
    if (Error == cudaSuccess)
      Added = &Own.add(std::move(What), Dependencies);
    return Error;
  });
}

cudaError_t remake(Content &Old, const ContentMaker &Make) {
  Content What;
  const cudaError_t Error = Make(What);
  return Error != cudaSuccess ? Error : replace(Old, std::move(What));
}

cudaError_t setNode(cudaGraphNode_t Handle, const ContentMaker &Make) {
  return callOn<Node>(Handle, [&](Node &Own) { return remake(Own.What, Make); });
}

template <class Function>
cudaError_t callOnPart(cudaGraphExec_t Exec, cudaGraphNode_t Handle, Function Body) {
  return callOn<Executable>(Exec, [&](Executable &Own) { return Own.change(Handle, Body); });
}

cudaError_t setInExecutable(cudaGraphExec_t Exec, cudaGraphNode_t Handle,
                            const ContentMaker &Make) {
  return callOnPart(Exec, Handle, [&](Plan::Part &Own) {
    return remake(Own.What, [&](Content &New) {
      if (const cudaError_t Error = Make(New))
        return Error;
      return require(New.type() != Own.What.type() || graph::mayBecome(Own.What, New));
    });
  });
}

template <class Function>
cudaError_t callOnNode(cudaGraphNode_t Handle, cudaGraphNodeType Type, Function Body) {
  return callOn<Node>(Handle, [&](Node &Own) {
    return Own.What.type() == Type ? Body(Own) : cudaErrorInvalidValue;
  });
}

/// The parameters of each type have a twin of the same layout in cudaGraphNodeParams.
template <class To, class From> cudaError_t giveTwin(To *Result, const From &Value) {
  static_assert(sizeof(To) == sizeof(From));
  if (Result)
    std::memcpy(static_cast<void *>(Result), &Value, sizeof Value);
  return require(Result != nullptr);
}

/// Without Given, the type is one that no node has.
template <class Given> cudaGraphNodeParams paramsOf(cudaGraphNodeType Type, const Given *Params) {
  cudaGraphNodeParams Result{Params ? Type : cudaGraphNodeTypeCount, {}, {}, 0};
  if (Params)
    std::memcpy(Result.reserved1, Params, sizeof *Params);
  return Result;
}

ContentMaker kernelNode(const cudaKernelNodeParams *Params) {
  return contentFor(paramsOf(cudaGraphNodeTypeKernel, Params));
}

ContentMaker copyNode(const cudaMemcpy3DParms *Params) {
  const cudaMemcpyNodeParams Whole{0, {}, Params ? *Params : cudaMemcpy3DParms{}};
  return contentFor(paramsOf(cudaGraphNodeTypeMemcpy, &Whole));
}

ContentMaker copyNode(void *To, const void *From, size_t Count, cudaMemcpyKind Kind) {
  return contentOfCall(
      [=](cudaStream_t Stream) { return memcpyAsync(To, From, Count, Kind, Stream); });
}

ContentMaker copyToSymbolNode(const void *Symbol, const void *From, size_t Count, size_t Offset,
                              cudaMemcpyKind Kind) {
  return contentOfCall([=](cudaStream_t Stream) {
    return memcpyToSymbolAsync(Symbol, From, Count, Offset, Kind, Stream);
  });
}

ContentMaker copyFromSymbolNode(void *To, const void *Symbol, size_t Count, size_t Offset,
                                cudaMemcpyKind Kind) {
  return contentOfCall([=](cudaStream_t Stream) {
    return memcpyFromSymbolAsync(To, Symbol, Count, Offset, Kind, Stream);
  });
}

ContentMaker fillNode(const cudaMemsetParams *Params) {
  return contentFor(paramsOf(cudaGraphNodeTypeMemset, Params));
}

ContentMaker hostNode(const cudaHostNodeParams *Params) {
  return contentFor(paramsOf(cudaGraphNodeTypeHost, Params));
}

ContentMaker eventNode(cudaGraphNodeType Type, cudaEvent_t Event) {
  const cudaEventRecordNodeParams Params{Event};
  return contentFor(paramsOf(Type, &Params));
}

/// The graph that a child graph node of Parent is to own.
cudaError_t takeChild(const cudaChildGraphNodeParams &Params, const Graph &Parent,
                      std::unique_ptr<Graph> &Result) {
  Graph *Child = Graph::find(Params.graph);
  const bool IsMoved = Params.ownership == cudaGraphChildGraphOwnershipMove;
  const Graph *Root = &Parent;
  while (Root->Parent)
    Root = &Root->Parent->Owner;
  if (!Child || Child == Root || (IsMoved && (Child->Parent || Child->IsBeingCaptured)))
    return cudaErrorInvalidValue;
  if (IsMoved ? Child->has(cudaGraphNodeTypeConditional) : Child->isUnique())
    return cudaErrorNotSupported;
  Result = IsMoved ? std::unique_ptr<Graph>(Child) : Child->clone();
  return cudaSuccess;
}

cudaError_t addChild(Graph &Own, const cudaGraphNodeParams &Params, const Frontier &After,
                     Node *&Added) {
  std::unique_ptr<Graph> Child;
  if (const cudaError_t Error = takeChild(Params.graph, Own, Child))
    return Error;
  Added = &Own.add({.Params = Params}, After);
  Added->adopt(std::move(Child));
  return cudaSuccess;
}

cudaError_t replaceChild(Node &Own, const cudaChildGraphNodeParams &Params) {
  std::unique_ptr<Graph> Child;
  if (Own.Bodies.front()->IsBeingCaptured)
    return cudaErrorIllegalState;
  if (const cudaError_t Error = takeChild(Params, Own.Owner, Child))
    return Error;
  Own.Bodies.clear();
  Own.BodyHandles.clear();
  Own.adopt(std::move(Child));
  return cudaSuccess;
}

bool canBeDisabled(const Plan::Part &Own) {
  return isAtMost(Own.What.type(), cudaGraphNodeTypeMemset);
}

} // namespace

// Nodes of any type.

cudaError_t api::graphAddNode(cudaGraphNode_t *New, cudaGraph_t Into, const cudaGraphNode_t *After,
                              const cudaGraphEdgeData *EdgeData, size_t AfterCount,
                              cudaGraphNodeParams *Params) {
  const NodeList Listed{After, AfterCount, EdgeData};
  if (!Params)
    return cudaErrorInvalidValue;
  switch (Params->type) {
  case cudaGraphNodeTypeGraph:
    return addWith(New, Into, Listed, [&](Graph &Own, const Frontier &Dependencies, Node *&Added) {
      return addChild(Own, *Params, Dependencies, Added);
    });
  case cudaGraphNodeTypeConditional:
    return addWith(New, Into, Listed, [&](Graph &Own, const Frontier &Dependencies, Node *&Added) {
      return Own.addConditional(Params->conditional, Dependencies, Added);
    });
  case cudaGraphNodeTypeMemAlloc:
    return addWith(New, Into, Listed, [&](Graph &Own, const Frontier &Dependencies, Node *&Added) {
      return Own.addAllocation(Params->alloc, Dependencies, Added);
    });
  case cudaGraphNodeTypeMemFree:
    return addWith(New, Into, Listed, [&](Graph &Own, const Frontier &Dependencies, Node *&Added) {
      return Own.addFree(Params->free.dptr, Dependencies, Added);
    });
  default:
    return addNode(New, Into, Listed, contentFor(*Params));
  }
}

cudaError_t api::graphNodeSetParams(cudaGraphNode_t Handle, cudaGraphNodeParams *Params) {
  if (!Params)
    return cudaErrorInvalidValue;
  if (Params->type != cudaGraphNodeTypeGraph)
    return setNode(Handle, contentFor(*Params));
  return callOnNode(Handle, cudaGraphNodeTypeGraph,
                    [&](Node &Own) { return replaceChild(Own, Params->graph); });
}

cudaError_t api::graphExecNodeSetParams(cudaGraphExec_t Exec, cudaGraphNode_t Handle,
                                        cudaGraphNodeParams *Params) {
  if (!Params)
    return cudaErrorInvalidValue;
  if (Params->type == cudaGraphNodeTypeGraph)
    return graphExecChildGraphNodeSetParams(Exec, Handle, Params->graph.graph);
  return setInExecutable(Exec, Handle, contentFor(*Params));
}

cudaError_t api::graphNodeGetType(cudaGraphNode_t Handle, cudaGraphNodeType *Type) {
  return callOn<Node>(Handle, [&](const Node &Own) { return give(Type, Own.What.type()); });
}

cudaError_t api::graphNodeSetEnabled(cudaGraphExec_t Exec, cudaGraphNode_t Handle,
                                     unsigned IsEnabled) {
  return callOnPart(Exec, Handle, [&](Plan::Part &Own) {
    return canBeDisabled(Own) ? give(&Own.IsEnabled, IsEnabled != 0) : cudaErrorInvalidValue;
  });
}

cudaError_t api::graphNodeGetEnabled(cudaGraphExec_t Exec, cudaGraphNode_t Handle,
                                     unsigned *IsEnabled) {
  return callOnPart(Exec, Handle, [&](const Plan::Part &Own) {
    return canBeDisabled(Own) ? give(IsEnabled, Own.IsEnabled) : cudaErrorInvalidValue;
  });
}

cudaError_t api::graphAddEmptyNode(cudaGraphNode_t *New, cudaGraph_t Into,
                                   const cudaGraphNode_t *After, size_t AfterCount) {
  return addNode(New, Into, {After, AfterCount}, [](Content &) { return cudaSuccess; });
}

// Kernels.

cudaError_t api::graphAddKernelNode(cudaGraphNode_t *New, cudaGraph_t Into,
                                    const cudaGraphNode_t *After, size_t AfterCount,
                                    const cudaKernelNodeParams *Params) {
  return addNode(New, Into, {After, AfterCount}, kernelNode(Params));
}

cudaError_t api::graphKernelNodeSetParams(cudaGraphNode_t Handle,
                                          const cudaKernelNodeParams *Params) {
  return setNode(Handle, kernelNode(Params));
}

cudaError_t api::graphExecKernelNodeSetParams(cudaGraphExec_t Exec, cudaGraphNode_t Handle,
                                              const cudaKernelNodeParams *Params) {
  return setInExecutable(Exec, Handle, kernelNode(Params));
}

cudaError_t api::graphKernelNodeGetParams(cudaGraphNode_t Handle, cudaKernelNodeParams *Result) {
  return callOnNode(Handle, cudaGraphNodeTypeKernel, [&](const Node &Own) {
    return Own.What.launch() ? giveTwin(Result, Own.What.Params.kernel)
                             : unsupported("reading the parameters of a library's node");
  });
}

cudaError_t api::graphKernelNodeGetAttribute(cudaGraphNode_t Handle, cudaKernelNodeAttrID Id,
                                             cudaKernelNodeAttrValue *Value) {
  return callOnNode(Handle, cudaGraphNodeTypeKernel, [&](const Node &Own) {
    return Value ? getAttribute(Own.What, Id, *Value) : cudaErrorInvalidValue;
  });
}

cudaError_t api::graphKernelNodeSetAttribute(cudaGraphNode_t Handle, cudaKernelNodeAttrID Id,
                                             const cudaKernelNodeAttrValue *Value) {
  return callOnNode(Handle, cudaGraphNodeTypeKernel, [&](Node &Own) {
    return Value ? setAttribute(Own.What, Id, *Value) : cudaErrorInvalidValue;
  });
}

cudaError_t api::graphKernelNodeCopyAttributes(cudaGraphNode_t To, cudaGraphNode_t From) {
  return callOnNode(From, cudaGraphNodeTypeKernel, [&](const Node &Source) {
    return callOnNode(To, cudaGraphNodeTypeKernel, [&](Node &Own) {
      Content Changed = Own.What;
      Changed.Attributes = Source.What.Attributes;
      return replace(Own.What, std::move(Changed));
    });
  });
}

// Copies and fills.

cudaError_t api::graphAddMemcpyNode(cudaGraphNode_t *New, cudaGraph_t Into,
                                    const cudaGraphNode_t *After, size_t AfterCount,
                                    const cudaMemcpy3DParms *Params) {
  return addNode(New, Into, {After, AfterCount}, copyNode(Params));
}

cudaError_t api::graphMemcpyNodeSetParams(cudaGraphNode_t Handle, const cudaMemcpy3DParms *Params) {
  return setNode(Handle, copyNode(Params));
}

cudaError_t api::graphExecMemcpyNodeSetParams(cudaGraphExec_t Exec, cudaGraphNode_t Handle,
                                              const cudaMemcpy3DParms *Params) {
  return setInExecutable(Exec, Handle, copyNode(Params));
}

cudaError_t api::graphMemcpyNodeGetParams(cudaGraphNode_t Handle, cudaMemcpy3DParms *Result) {
  return callOnNode(Handle, cudaGraphNodeTypeMemcpy, [&](const Node &Own) {
    return give(Result, Own.What.Params.memcpy.copyParams);
  });
}

cudaError_t api::graphAddMemcpyNode1D(cudaGraphNode_t *New, cudaGraph_t Into,
                                      const cudaGraphNode_t *After, size_t AfterCount, void *To,
                                      const void *From, size_t Count, cudaMemcpyKind Kind) {
  return addNode(New, Into, {After, AfterCount}, copyNode(To, From, Count, Kind));
}

cudaError_t api::graphMemcpyNodeSetParams1D(cudaGraphNode_t Handle, void *To, const void *From,
                                            size_t Count, cudaMemcpyKind Kind) {
  return setNode(Handle, copyNode(To, From, Count, Kind));
}

cudaError_t api::graphExecMemcpyNodeSetParams1D(cudaGraphExec_t Exec, cudaGraphNode_t Handle,
                                                void *To, const void *From, size_t Count,
                                                cudaMemcpyKind Kind) {
  return setInExecutable(Exec, Handle, copyNode(To, From, Count, Kind));
}

cudaError_t api::graphAddMemcpyNodeToSymbol(cudaGraphNode_t *New, cudaGraph_t Into,
                                            const cudaGraphNode_t *After, size_t AfterCount,
                                            const void *Symbol, const void *From, size_t Count,
                                            size_t Offset, cudaMemcpyKind Kind) {
  return addNode(New, Into, {After, AfterCount},
                 copyToSymbolNode(Symbol, From, Count, Offset, Kind));
}

cudaError_t api::graphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t Handle, const void *Symbol,
                                                  const void *From, size_t Count, size_t Offset,
                                                  cudaMemcpyKind Kind) {
  return setNode(Handle, copyToSymbolNode(Symbol, From, Count, Offset, Kind));
}

cudaError_t api::graphExecMemcpyNodeSetParamsToSymbol(cudaGraphExec_t Exec, cudaGraphNode_t Handle,
                                                      const void *Symbol, const void *From,
                                                      size_t Count, size_t Offset,
                                                      cudaMemcpyKind Kind) {
  return setInExecutable(Exec, Handle, copyToSymbolNode(Symbol, From, Count, Offset, Kind));
}

cudaError_t api::graphAddMemcpyNodeFromSymbol(cudaGraphNode_t *New, cudaGraph_t Into,
                                              const cudaGraphNode_t *After, size_t AfterCount,
                                              void *To, const void *Symbol, size_t Count,
                                              size_t Offset, cudaMemcpyKind Kind) {
  return addNode(New, Into, {After, AfterCount},
                 copyFromSymbolNode(To, Symbol, Count, Offset, Kind));
}

cudaError_t api::graphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t Handle, void *To,
                                                    const void *Symbol, size_t Count, size_t Offset,
                                                    cudaMemcpyKind Kind) {
  return setNode(Handle, copyFromSymbolNode(To, Symbol, Count, Offset, Kind));
}

cudaError_t api::graphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t Exec,
                                                        cudaGraphNode_t Handle, void *To,
                                                        const void *Symbol, size_t Count,
                                                        size_t Offset, cudaMemcpyKind Kind) {
  return setInExecutable(Exec, Handle, copyFromSymbolNode(To, Symbol, Count, Offset, Kind));
}

cudaError_t api::graphAddMemsetNode(cudaGraphNode_t *New, cudaGraph_t Into,
                                    const cudaGraphNode_t *After, size_t AfterCount,
                                    const cudaMemsetParams *Params) {
  return addNode(New, Into, {After, AfterCount}, fillNode(Params));
}

cudaError_t api::graphMemsetNodeSetParams(cudaGraphNode_t Handle, const cudaMemsetParams *Params) {
  return setNode(Handle, fillNode(Params));
}

cudaError_t api::graphExecMemsetNodeSetParams(cudaGraphExec_t Exec, cudaGraphNode_t Handle,
                                              const cudaMemsetParams *Params) {
  return setInExecutable(Exec, Handle, fillNode(Params));
}

cudaError_t api::graphMemsetNodeGetParams(cudaGraphNode_t Handle, cudaMemsetParams *Result) {
  return callOnNode(Handle, cudaGraphNodeTypeMemset,
                    [&](const Node &Own) { return giveTwin(Result, Own.What.Params.memset); });
}

// Host functions and events.

cudaError_t api::graphAddHostNode(cudaGraphNode_t *New, cudaGraph_t Into,
                                  const cudaGraphNode_t *After, size_t AfterCount,
                                  const cudaHostNodeParams *Params) {
  return addNode(New, Into, {After, AfterCount}, hostNode(Params));
}

cudaError_t api::graphHostNodeSetParams(cudaGraphNode_t Handle, const cudaHostNodeParams *Params) {
  return setNode(Handle, hostNode(Params));
}

cudaError_t api::graphExecHostNodeSetParams(cudaGraphExec_t Exec, cudaGraphNode_t Handle,
                                            const cudaHostNodeParams *Params) {
  return setInExecutable(Exec, Handle, hostNode(Params));
}

cudaError_t api::graphHostNodeGetParams(cudaGraphNode_t Handle, cudaHostNodeParams *Result) {
  return callOnNode(Handle, cudaGraphNodeTypeHost,
                    [&](const Node &Own) { return giveTwin(Result, Own.What.Params.host); });
}

cudaError_t api::graphAddEventRecordNode(cudaGraphNode_t *New, cudaGraph_t Into,
                                         const cudaGraphNode_t *After, size_t AfterCount,
                                         cudaEvent_t Event) {
  return addNode(New, Into, {After, AfterCount}, eventNode(cudaGraphNodeTypeEventRecord, Event));
}

cudaError_t api::graphEventRecordNodeSetEvent(cudaGraphNode_t Handle, cudaEvent_t Event) {
  return setNode(Handle, eventNode(cudaGraphNodeTypeEventRecord, Event));
}

cudaError_t api::graphExecEventRecordNodeSetEvent(cudaGraphExec_t Exec, cudaGraphNode_t Handle,
                                                  cudaEvent_t Event) {
  return setInExecutable(Exec, Handle, eventNode(cudaGraphNodeTypeEventRecord, Event));
}

cudaError_t api::graphEventRecordNodeGetEvent(cudaGraphNode_t Handle, cudaEvent_t *Result) {
  return callOnNode(Handle, cudaGraphNodeTypeEventRecord, [&](const Node &Own) {
    return give(Result, Own.What.Params.eventRecord.event);
  });
}

cudaError_t api::graphAddEventWaitNode(cudaGraphNode_t *New, cudaGraph_t Into,
                                       const cudaGraphNode_t *After, size_t AfterCount,
                                       cudaEvent_t Event) {
  return addNode(New, Into, {After, AfterCount}, eventNode(cudaGraphNodeTypeWaitEvent, Event));
}

cudaError_t api::graphEventWaitNodeSetEvent(cudaGraphNode_t Handle, cudaEvent_t Event) {
  return setNode(Handle, eventNode(cudaGraphNodeTypeWaitEvent, Event));
}

cudaError_t api::graphExecEventWaitNodeSetEvent(cudaGraphExec_t Exec, cudaGraphNode_t Handle,
                                                cudaEvent_t Event) {
  return setInExecutable(Exec, Handle, eventNode(cudaGraphNodeTypeWaitEvent, Event));
}

cudaError_t api::graphEventWaitNodeGetEvent(cudaGraphNode_t Handle, cudaEvent_t *Result) {
  return callOnNode(Handle, cudaGraphNodeTypeWaitEvent,
                    [&](const Node &Own) { return give(Result, Own.What.Params.eventWait.event); });
}

// Child graphs and conditionals.

cudaError_t api::graphAddChildGraphNode(cudaGraphNode_t *New, cudaGraph_t Into,
                                        const cudaGraphNode_t *After, size_t AfterCount,
                                        cudaGraph_t Child) {
  const cudaChildGraphNodeParams Given{Child, cudaGraphChildGraphOwnershipClone};
  cudaGraphNodeParams Params = paramsOf(cudaGraphNodeTypeGraph, &Given);
  return graphAddNode(New, Into, After, nullptr, AfterCount, &Params);
}

cudaError_t api::graphChildGraphNodeGetGraph(cudaGraphNode_t Handle, cudaGraph_t *Result) {
  return callOnNode(Handle, cudaGraphNodeTypeGraph,
                    [&](const Node &Own) { return give(Result, Own.BodyHandles.front()); });
}

cudaError_t api::graphExecChildGraphNodeSetParams(cudaGraphExec_t Exec, cudaGraphNode_t Handle,
                                                  cudaGraph_t Child) {
  return callOnPart(Exec, Handle, [&](Plan::Part &Own) {
    const Graph *New = Graph::find(Child);
    if (!New || Own.What.type() != cudaGraphNodeTypeGraph)
      return cudaErrorInvalidValue;
    return update(Own.Bodies.front(), *New).result == cudaGraphExecUpdateSuccess
               ? cudaSuccess
               : cudaErrorGraphExecUpdateFailure;
  });
}

cudaError_t api::graphConditionalHandleCreate(cudaGraphConditionalHandle *Handle, cudaGraph_t Into,
                                              unsigned Default, unsigned Flags) {
  return callOn<Graph>(Into, [&](Graph &Own) {
    if (!Handle || !hasOnly(Flags, cudaGraphCondAssignDefault))
      return cudaErrorInvalidValue;
    const auto New = graph::Condition::create(Flags != 0 ? std::optional(Default) : std::nullopt);
    if (!New)
      return cudaErrorMemoryAllocation;
    Own.Conditions.push_back(New);
    return give(Handle, New->Handle);
  });
}

// Memory.

cudaError_t api::graphAddMemAllocNode(cudaGraphNode_t *New, cudaGraph_t Into,
                                      const cudaGraphNode_t *After, size_t AfterCount,
                                      cudaMemAllocNodeParams *Given) {
  cudaGraphNodeParams Params = paramsOf(cudaGraphNodeTypeMemAlloc, Given);
  const cudaError_t Error = graphAddNode(New, Into, After, nullptr, AfterCount, &Params);
  return Error != cudaSuccess ? Error : give(&Given->dptr, Params.alloc.dptr);
}

cudaError_t api::graphMemAllocNodeGetParams(cudaGraphNode_t Handle,
                                            cudaMemAllocNodeParams *Result) {
  return callOnNode(Handle, cudaGraphNodeTypeMemAlloc,
                    [&](const Node &Own) { return giveTwin(Result, Own.What.Params.alloc); });
}

cudaError_t api::graphAddMemFreeNode(cudaGraphNode_t *New, cudaGraph_t Into,
                                     const cudaGraphNode_t *After, size_t AfterCount,
                                     void *Pointer) {
  const cudaMemFreeNodeParams Given{Pointer};
  cudaGraphNodeParams Params = paramsOf(cudaGraphNodeTypeMemFree, &Given);
  return graphAddNode(New, Into, After, nullptr, AfterCount, &Params);
}

cudaError_t api::graphMemFreeNodeGetParams(cudaGraphNode_t Handle, void *Result) {
  return callOnNode(Handle, cudaGraphNodeTypeMemFree, [&](const Node &Own) {
    return give(static_cast<void **>(Result), Own.What.Params.free.dptr);
  });
}
