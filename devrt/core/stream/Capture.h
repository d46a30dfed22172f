// Stream capture: work given to a stream becomes nodes of a graph, and does not run.
//
// A capture begins in one stream, and spreads to those that wait for an event recorded in it. Each
// of its streams has a frontier, the nodes that its next node will depend on. A call that a capture
// cannot hold fails and invalidates the capture, whose streams then refuse work until it is ended.
//
// Every function is safe from many threads.
#pragma once

#include "devrt/core/stream/Stream.h"

#include <optional>

namespace waste::stream {

struct Dependency {
  cudaGraphNode_t Node;
  cudaGraphEdgeData Data{};
};
constexpr cudaGraphEdgeData ProgrammaticEdge{
    cudaGraphKernelNodePortProgrammatic, 0, cudaGraphDependencyTypeProgrammatic, {}};
constexpr cudaGraphEdgeData LaunchCompletionEdge{
    cudaGraphKernelNodePortLaunchCompletion, 0, cudaGraphDependencyTypeDefault, {}};
using Frontier = std::vector<Dependency>;

/// The graph, as a capture sees it.
class Recorder {
public:
  virtual ~Recorder() = default;
  virtual cudaGraph_t graph() const = 0;
  virtual cudaError_t add(OperationRef Work, const Stream &Source, const Frontier &After,
                          cudaGraphNode_t &Node) = 0;
  /// Whether each node of Earlier is one of Later, or leads to one.
  virtual bool joins(const Frontier &Earlier, const Frontier &Later) const = 0;
  /// Hands the graph to the program, at the end of a valid capture.
  virtual cudaGraph_t release() = 0;
};

class Capture;

/// A place in a capture, which an event remembers.
struct CapturePoint {
  std::shared_ptr<Capture> Within;
  Frontier Nodes;
};

cudaError_t beginCapture(const StreamRef &Origin, cudaStreamCaptureMode Mode,
                         std::unique_ptr<Recorder> Into, Frontier Start);
cudaError_t endCapture(const Stream &Origin, cudaGraph_t &Result);
/// For a stream that is destroyed: ends the capture that began in it, if any.
void abandonCapture(const Stream &Origin);

/// The arrays last until the stream is next used.
struct CaptureInfo {
  cudaStreamCaptureStatus Status = cudaStreamCaptureStatusNone;
  unsigned long long Id = 0;
  cudaGraph_t Graph = nullptr;
  std::span<const cudaGraphNode_t> Nodes{};
  std::span<const cudaGraphEdgeData> EdgeData{};
};
cudaError_t describeCapture(const Stream &Target, CaptureInfo &Result);
cudaError_t updateFrontier(const Stream &Target, const Frontier &Nodes, bool Replaces);

bool isCaptured(const Stream &Target);

// These three give nothing if no capture is concerned, and the stream should go on as usual.
std::optional<cudaError_t> capture(const Stream &Target, const OperationRef &Work);
std::optional<cudaError_t> markCapturePoint(const Stream &Target, CapturePoint &Result);
/// From is null for an event that was recorded outside any capture.
std::optional<cudaError_t> waitInCapture(const StreamRef &Target, const CapturePoint *From);

// For calls that a capture cannot hold. Each invalidates the captures that it offends.
cudaError_t refuseIfCaptured(const Stream &Target);
cudaError_t refuseIfContextIsCaptured(device::Context &Own);
cudaError_t refuseCapturedEvent(const CapturePoint &Recorded);
/// For a call such as cudaMalloc, which takes effect now and not when the graph is launched.
cudaError_t refuseIfUnsafeForCapture();
cudaError_t refuseIfCapturedOrUnsafe(const Stream &Target);

/// Which captures forbid the calling thread's unsafe calls.
cudaStreamCaptureMode &threadsCaptureMode();

} // namespace waste::stream
