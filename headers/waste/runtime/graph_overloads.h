// C++ forms of the functions for graphs, pools and batches of copies, among them the forms that
// CUDA 11 and 12 had.
#ifndef WASTE_RUNTIME_GRAPH_OVERLOADS_H
#define WASTE_RUNTIME_GRAPH_OVERLOADS_H

#include "../../cuda_runtime_api.h"

template <class Type>
cudaError_t cudaMallocAsync(Type **pointer, size_t size, cudaStream_t stream) {
  return ::cudaMallocAsync((void **)pointer, size, stream);
}
template <class Type>
cudaError_t cudaMallocFromPoolAsync(Type **pointer, size_t size, cudaMemPool_t pool,
                                    cudaStream_t stream) {
  return ::cudaMallocFromPoolAsync((void **)pointer, size, pool, stream);
}
template <class Type>
cudaError_t cudaMallocAsync(Type **pointer, size_t size, cudaMemPool_t pool, cudaStream_t stream) {
  return ::cudaMallocFromPoolAsync((void **)pointer, size, pool, stream);
}

template <class Type, class Source>
cudaError_t cudaMemcpyBatchAsync(Type *const *to, Source *const *from, const size_t *sizes,
                                 size_t count, cudaMemcpyAttributes *attributes,
                                 size_t *attributeStarts, size_t attributeCount,
                                 cudaStream_t stream) {
  return ::cudaMemcpyBatchAsync((void *const *)to, (const void *const *)from, sizes, count,
                                attributes, attributeStarts, attributeCount, stream);
}
template <class Type, class Source>
cudaError_t cudaMemcpyBatchAsync(Type *const *to, Source *const *from, const size_t *sizes,
                                 size_t count, cudaMemcpyAttributes attributes,
                                 cudaStream_t stream) {
  size_t start = 0;
  return cudaMemcpyBatchAsync(to, from, sizes, count, &attributes, &start, 1, stream);
}

// Symbols, given by name.

template <class Type>
cudaError_t cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t *node, cudaGraph_t graph,
                                           const cudaGraphNode_t *dependencies,
                                           size_t dependencyCount, const Type &symbol,
                                           const void *from, size_t count, size_t offset,
                                           cudaMemcpyKind kind) {
  return ::cudaGraphAddMemcpyNodeToSymbol(node, graph, dependencies, dependencyCount,
                                          (const void *)&symbol, from, count, offset, kind);
}
template <class Type>
cudaError_t cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t *node, cudaGraph_t graph,
                                             const cudaGraphNode_t *dependencies,
                                             size_t dependencyCount, void *to, const Type &symbol,
                                             size_t count, size_t offset, cudaMemcpyKind kind) {
  return ::cudaGraphAddMemcpyNodeFromSymbol(node, graph, dependencies, dependencyCount, to,
                                            (const void *)&symbol, count, offset, kind);
}
template <class Type>
cudaError_t cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t node, const Type &symbol,
                                                 const void *from, size_t count, size_t offset,
                                                 cudaMemcpyKind kind) {
  return ::cudaGraphMemcpyNodeSetParamsToSymbol(node, (const void *)&symbol, from, count, offset,
                                                kind);
}
template <class Type>
cudaError_t cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t node, void *to,
                                                   const Type &symbol, size_t count, size_t offset,
                                                   cudaMemcpyKind kind) {
  return ::cudaGraphMemcpyNodeSetParamsFromSymbol(node, to, (const void *)&symbol, count, offset,
                                                  kind);
}
template <class Type>
cudaError_t cudaGraphExecMemcpyNodeSetParamsToSymbol(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                     const Type &symbol, const void *from,
                                                     size_t count, size_t offset,
                                                     cudaMemcpyKind kind) {
  return ::cudaGraphExecMemcpyNodeSetParamsToSymbol(exec, node, (const void *)&symbol, from, count,
                                                    offset, kind);
}
template <class Type>
cudaError_t cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                       void *to, const Type &symbol, size_t count,
                                                       size_t offset, cudaMemcpyKind kind) {
  return ::cudaGraphExecMemcpyNodeSetParamsFromSymbol(exec, node, to, (const void *)&symbol, count,
                                                      offset, kind);
}

template <class Type> void __wasteDeleteUserObject(void *object) {
  delete static_cast<Type *>(object);
}
template <class Type>
cudaError_t cudaUserObjectCreate(cudaUserObject_t *object, Type *owned, unsigned count,
                                 unsigned flags) {
  return ::cudaUserObjectCreate(object, owned, __wasteDeleteUserObject<Type>, count, flags);
}

// As in CUDA 11.

inline cudaError_t cudaGraphInstantiate(cudaGraphExec_t *exec, cudaGraph_t graph,
                                        cudaGraphNode_t *errorNode, char *log, size_t logSize) {
  if (errorNode)
    *errorNode = 0;
  if (log && logSize != 0)
    *log = 0;
  return ::cudaGraphInstantiateWithFlags(exec, graph, 0);
}
inline cudaError_t cudaGraphExecUpdate(cudaGraphExec_t exec, cudaGraph_t graph,
                                       cudaGraphNode_t *errorNode,
                                       cudaGraphExecUpdateResult *result) {
  cudaGraphExecUpdateResultInfo info = {cudaGraphExecUpdateError, 0, 0};
  const cudaError_t error = ::cudaGraphExecUpdate(exec, graph, &info);
  if (errorNode)
    *errorNode = info.errorNode;
  if (result)
    *result = info.result;
  return error;
}

// As in CUDA 12, with no data on edges.

inline cudaError_t cudaGraphAddNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                    const cudaGraphNode_t *dependencies, size_t dependencyCount,
                                    cudaGraphNodeParams *params) {
  return ::cudaGraphAddNode(node, graph, dependencies, 0, dependencyCount, params);
}
inline cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t *from, cudaGraphNode_t *to,
                                     size_t *count) {
  return ::cudaGraphGetEdges(graph, from, to, 0, count);
}
inline cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t *nodes,
                                                size_t *count) {
  return ::cudaGraphNodeGetDependencies(node, nodes, 0, count);
}
inline cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t *nodes,
                                                  size_t *count) {
  return ::cudaGraphNodeGetDependentNodes(node, nodes, 0, count);
}
inline cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                            const cudaGraphNode_t *to, size_t count) {
  return ::cudaGraphAddDependencies(graph, from, to, 0, count);
}
inline cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                               const cudaGraphNode_t *to, size_t count) {
  return ::cudaGraphRemoveDependencies(graph, from, to, 0, count);
}
inline cudaError_t cudaStreamGetCaptureInfo_v2(cudaStream_t stream, cudaStreamCaptureStatus *status,
                                               unsigned long long *id = 0, cudaGraph_t *graph = 0,
                                               const cudaGraphNode_t **dependencies = 0,
                                               size_t *dependencyCount = 0) {
  return ::cudaStreamGetCaptureInfo(stream, status, id, graph, dependencies, 0, dependencyCount);
}

#ifdef __CUDACC__
/// A handle is the device address of the condition's value.
static __device__ inline void cudaGraphSetConditional(cudaGraphConditionalHandle handle,
                                                      unsigned value) {
  __atomic_store_n((unsigned *)handle, value, __ATOMIC_RELAXED);
}
#endif

#endif
