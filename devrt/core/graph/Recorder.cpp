// Turns the work of captured streams into nodes.
#include "devrt/core/graph/Graph.h"

namespace waste::graph {
namespace {

using stream::Frontier;

class GraphRecorder final : public stream::Recorder {
public:
  GraphRecorder(Graph &Target, bool OwnsTarget)
      : Target(Target), Owned(OwnsTarget ? &Target : nullptr) {
    Target.IsBeingCaptured = true;
  }
  GraphRecorder(const GraphRecorder &) = delete;
  GraphRecorder &operator=(const GraphRecorder &) = delete;
  ~GraphRecorder() override { Target.IsBeingCaptured = false; }

  cudaGraph_t graph() const override { return Target.handle(); }

  cudaError_t add(stream::OperationRef Work, const stream::Stream &Source, const Frontier &After,
                  cudaGraphNode_t &Result) override {
    if (!Target.canPrecede(After))
      return cudaErrorInvalidValue;
    Node *New = nullptr;
    cudaError_t Error = cudaSuccess;
    if (auto *Request = dynamic_cast<MemoryRequest *>(Work.get()))
      Error = Request->Allocates ? Target.addAllocation(Request->Params, After, New)
                                 : Target.addFree(Request->Params.dptr, After, New);
    else
      New = &addWork(contentOf(std::move(Work)), Source, After);
    if (New)
      Result = New->handle();
    return Error;
  }

  bool joins(const Frontier &Earlier, const Frontier &Later) const override {
    return Graph::leadsTo(Earlier, Later);
  }

  cudaGraph_t release() override { return Owned ? Owned.release()->handle() : graph(); }

private:
  Node &addWork(Content What, const stream::Stream &Source, Frontier After) {
    const module::KernelLaunch *Launch = What.launch();
    if (!Launch)
      return Target.add(std::move(What), After);
    What.Attributes[cudaLaunchAttributePriority].priority = Source.Priority;
    for (const auto &[Id, Value] : Source.Attributes)
      if (belongsToKernelNodes(Id))
        What.Attributes[Id] = Value;
    for (const cudaLaunchAttribute &Given : Launch->Tuning)
      if (belongsToKernelNodes(Given.id))
        What.Attributes[Given.id] = Given.val;
    if (Launch->isDependent())
      makeProgrammatic(After);
    return Target.add(std::move(What), After);
  }

  static void makeProgrammatic(Frontier &Edges) {
    for (stream::Dependency &Each : Edges)
      if (Node::find(Each.Node)->What.type() == cudaGraphNodeTypeKernel)
        Each.Data = stream::ProgrammaticEdge;
  }

  Graph &Target;
  std::unique_ptr<Graph> Owned;
};

} // namespace

std::unique_ptr<stream::Recorder> recordInto(Graph &Target, bool OwnsTarget) {
  return std::make_unique<GraphRecorder>(Target, OwnsTarget);
}

} // namespace waste::graph
