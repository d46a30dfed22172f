// A graph that is ready to launch.
#pragma once

#include "devrt/core/graph/Schedule.h"

namespace waste::graph {

/// The program owns it. A change affects later launches only. Safe from many threads.
class Executable : public Registered<Executable, cudaGraphExec_t, 0x55> {
public:
  /// Fills in the results in Params.
  static cudaError_t instantiate(Graph &Source, cudaGraphInstantiateParams &Params,
                                 cudaGraphExec_t &Result);

  Executable(Plan Whole, unsigned long long Flags);

  cudaError_t launch(const stream::StreamRef &Target);
  cudaGraphExecUpdateResultInfo update(const Graph &New);

  /// Runs Body(Plan::Part &) on what a node of the original graph became.
  template <class Function> cudaError_t change(cudaGraphNode_t Source, Function Body) {
    const std::lock_guard Guard(Lock);
    Flat.reset();
    Plan::Part *Part = partFor(Source);
    return Part ? Body(*Part) : cudaErrorInvalidValue;
  }

  const unsigned long long Flags;

private:
  Plan::Part *partFor(cudaGraphNode_t Source);
  void indexParts(Plan &Within);
  void enqueueInOrder(const stream::StreamRef &Target);

  std::mutex Lock;
  Plan Whole;
  std::unordered_map<cudaGraphNode_t, Plan::Part *> Index; ///< Made when it is needed.
  std::optional<Schedule> Flat;                            ///< Likewise.
  std::vector<stream::StreamRef> Lanes;
  uint64_t LanesServe = 0;                ///< The stream whose name and device they have.
  std::deque<stream::Milestone> Launches; ///< The latest ones, which never overlap.
  const std::shared_ptr<const void> Life = std::make_shared<char>();
};

} // namespace waste::graph
