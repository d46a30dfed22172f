// The forms that functions had in earlier releases, in terms of their present ones.
#pragma once

#include "devrt/api/driver/Implementations.h"
#include "devrt/api/driver/Twins.h"

namespace waste::driver::older {

// Before CUDA 12.3, edges had no data.

template <auto Present, class Node>
cudaError_t onEdges(cudaGraph_t Graph, Given<Node *> From, Given<Node *> To, auto Count) {
  return Present(Graph, From, To, nullptr, Count);
}

template <auto Present>
cudaError_t listNeighbours(cudaGraphNode_t Node, cudaGraphNode_t *Neighbours, size_t *Count) {
  return Present(Node, Neighbours, nullptr, Count);
}

inline cudaError_t addNode(cudaGraphNode_t *New, cudaGraph_t Into, const cudaGraphNode_t *After,
                           size_t AfterCount, CUgraphNodeParams *Params) {
  return driver::addNode(New, Into, After, nullptr, AfterCount, Params);
}

inline cudaError_t updateCapture(cudaStream_t Stream, cudaGraphNode_t *After, size_t Count,
                                 unsigned Flags) {
  return api::streamUpdateCaptureDependencies(Stream, After, nullptr, Count, Flags);
}

inline cudaError_t beginCapture(cudaStream_t Stream) {
  return api::streamBeginCapture(Stream, cudaStreamCaptureModeGlobal);
}

inline cudaError_t describeCapture(cudaStream_t Stream, cudaStreamCaptureStatus *Status,
                                   unsigned long long *Id) {
  return driver::describeCapture(Stream, Status, Id, nullptr, nullptr, nullptr);
}

// Before CUDA 12, the parameters of a kernel node ended before `kern`.

cudaError_t addKernelNode(cudaGraphNode_t *New, cudaGraph_t Into, const cudaGraphNode_t *After,
                          size_t AfterCount, const void *Params);
cudaError_t setKernelNode(cudaGraphNode_t Node, const void *Params);
cudaError_t setKernelInExecutable(cudaGraphExec_t Exec, cudaGraphNode_t Node, const void *Params);
cudaError_t describeKernelNode(cudaGraphNode_t Node, void *Result);

cudaError_t instantiate(cudaGraphExec_t *Exec, cudaGraph_t Graph, cudaGraphNode_t *Culprit,
                        char *Log, size_t LogSize);
cudaError_t updateExecutable(cudaGraphExec_t Exec, cudaGraph_t Graph, cudaGraphNode_t *Culprit,
                             CUgraphExecUpdateResult *Result);

// Before CUDA 13, a batch told which copy was at fault. SIZE_MAX stands for none in particular.

inline cudaError_t copyBatch(auto To, auto From, auto Sizes, auto Count, auto Attributes,
                             auto Starts, auto AttributeCount, size_t *Culprit, auto Stream) {
  give(Culprit, SIZE_MAX);
  return api::memcpyBatchAsync(To, From, Sizes, Count, Attributes, Starts, AttributeCount, Stream);
}

inline cudaError_t copyBoxBatch(auto Count, auto Copies, size_t *Culprit, auto Flags, auto Stream) {
  give(Culprit, SIZE_MAX);
  return api::memcpy3DBatchAsync(Count, Copies, Flags, Stream);
}

} // namespace waste::driver::older
