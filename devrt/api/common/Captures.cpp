// Calls for stream capture.
#include "devrt/api/common/GraphArguments.h"

#include <utility>

using namespace waste;
using namespace waste::api;
using graph::Graph;
using stream::StreamRef;

cudaError_t api::streamBeginCapture(cudaStream_t Stream, cudaStreamCaptureMode Mode) {
  return callOnStream(Stream, [&](const StreamRef &Target) {
    if (!isAtMost(Mode, cudaStreamCaptureModeRelaxed))
      return cudaErrorInvalidValue;
    return stream::beginCapture(Target, Mode, recordInto(*new Graph, /*OwnsTarget=*/true), {});
  });
}

cudaError_t api::streamBeginCaptureToGraph(cudaStream_t Stream, cudaGraph_t Handle,
                                           const cudaGraphNode_t *Dependencies,
                                           const cudaGraphEdgeData *EdgeData, size_t Count,
                                           cudaStreamCaptureMode Mode) {
  return callOnStream(Stream, [&](const StreamRef &Target) {
    Graph *Into = Graph::find(Handle);
    const auto Start = Into ? NodeList{Dependencies, Count, EdgeData}.in(*Into) : std::nullopt;
    if (!Start || !isAtMost(Mode, cudaStreamCaptureModeRelaxed))
      return cudaErrorInvalidValue;
    if (Into->IsBeingCaptured)
      return cudaErrorIllegalState;
    return stream::beginCapture(Target, Mode, recordInto(*Into, /*OwnsTarget=*/false), *Start);
  });
}

cudaError_t api::streamEndCapture(cudaStream_t Stream, cudaGraph_t *Handle) {
  return callOnStream(Stream, [&](const StreamRef &Target) {
    cudaGraph_t Unwanted = nullptr;
    return stream::endCapture(*Target, Handle ? *Handle : Unwanted);
  });
}

cudaError_t api::streamIsCapturing(cudaStream_t Stream, cudaStreamCaptureStatus *Status) {
  return streamGetCaptureInfo(Stream, Status, nullptr, nullptr, nullptr, nullptr, nullptr);
}

cudaError_t api::streamGetCaptureInfo(cudaStream_t Stream, cudaStreamCaptureStatus *Status,
                                      unsigned long long *Id, cudaGraph_t *Handle,
                                      const cudaGraphNode_t **Dependencies,
                                      const cudaGraphEdgeData **EdgeData, size_t *Count) {
  return callOnStream(Stream, [&](const StreamRef &Target) {
    stream::CaptureInfo Info;
    if (const cudaError_t Error = stream::describeCapture(*Target, Info))
      return Error;
    // All but the status may be null.
    give(Id, Info.Id);
    give(Handle, Info.Graph);
    give(Dependencies, Info.Nodes.data());
    give(EdgeData, Info.EdgeData.data());
    give(Count, Info.Nodes.size());
    return give(Status, Info.Status);
  });
}

cudaError_t api::streamUpdateCaptureDependencies(cudaStream_t Stream, cudaGraphNode_t *Dependencies,
                                                 const cudaGraphEdgeData *EdgeData, size_t Count,
                                                 unsigned Flags) {
  return callOnStream(Stream, [&](const StreamRef &Target) {
    stream::CaptureInfo Info;
    stream::describeCapture(*Target, Info);
    const Graph *Within = Graph::find(Info.Graph);
    if (!Within)
      return Info.Status == cudaStreamCaptureStatusInvalidated ? cudaErrorStreamCaptureInvalidated
                                                               : cudaErrorIllegalState;
    const auto Nodes = NodeList{Dependencies, Count, EdgeData}.in(*Within);
    if (!Nodes || !isAtMost(Flags, cudaStreamSetCaptureDependencies))
      return cudaErrorInvalidValue;
    return stream::updateFrontier(*Target, *Nodes, Flags == cudaStreamSetCaptureDependencies);
  });
}

cudaError_t api::threadExchangeStreamCaptureMode(cudaStreamCaptureMode *Mode) {
  if (!Mode || !isAtMost(*Mode, cudaStreamCaptureModeRelaxed))
    return cudaErrorInvalidValue;
  std::swap(*Mode, stream::threadsCaptureMode());
  return cudaSuccess;
}
