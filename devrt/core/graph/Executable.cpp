#include "devrt/core/graph/Executable.h"

#include "devrt/base/options/Devices.h"

#include <algorithm>

namespace waste::graph {

Executable::Executable(Plan Whole, unsigned long long Flags)
    : Flags(Flags), Whole(std::move(Whole)) {}

cudaError_t Executable::instantiate(Graph &Source, cudaGraphInstantiateParams &Params,
                                    cudaGraphExec_t &Result) {
  Params.errNode_out = nullptr;
  Params.result_out = cudaGraphInstantiateError;
  if (!Source.Instance.expired() && Source.isUnique())
    return cudaErrorNotSupported;
  Plan Whole;
  Params.result_out = makePlan(Source, Whole, Params.errNode_out);
  if (Params.result_out != cudaGraphInstantiateSuccess)
    return cudaErrorInvalidValue;
  // A GPU does not report the other flags either.
  constexpr unsigned Lasting =
      cudaGraphInstantiateFlagAutoFreeOnLaunch | cudaGraphInstantiateFlagDeviceLaunch;
  const auto *New = new Executable(std::move(Whole), Params.flags & Lasting);
  Source.Instance = New->Life;
  Result = New->handle();
  return cudaSuccess;
}

cudaError_t Executable::launch(const stream::StreamRef &Target) {
  if (const cudaError_t Error = stream::refuseIfCaptured(*Target))
    return Error;
  const std::lock_guard Guard(Lock);
  if (!Flat)
    Flat.emplace(Whole, /*IsBody=*/false);
  if (!applyChanges(Flat->MemoryChanges, (Flags & cudaGraphInstantiateFlagAutoFreeOnLaunch) != 0))
    return cudaErrorInvalidValue;
  enqueueInOrder(Target);
  return cudaSuccess;
}

void Executable::enqueueInOrder(const stream::StreamRef &Target) {
  if (LanesServe != Target->Id || Lanes.size() < Flat->LaneCount) {
    const device::Scope OnItsDevice(Target->Device);
    Lanes = Flat->makeLanes("a graph in " + Target->Name, Target->Priority);
    LanesServe = Target->Id;
  }
  stream::Scheduler &Queues = stream::Scheduler::get();
  std::vector<stream::Milestone> After;
  if (!Launches.empty())
    After.push_back(Launches.back());
  Launches.push_back(Queues.enqueue(Target, Flat->Entries, Lanes, std::move(After)));

  // The target's own queue does not show how much work a launch is.
  const size_t MostAhead =
      std::clamp<size_t>(stream::Scheduler::LongestQueue / Flat->Entries.size(), 64, 1024);
  for (; Launches.size() > MostAhead; Launches.pop_front())
    Queues.holdUpUntil(Launches.front());
}

cudaGraphExecUpdateResultInfo Executable::update(const Graph &New) {
  const std::lock_guard Guard(Lock);
  Flat.reset();
  Index.clear();
  return graph::update(Whole, New);
}

void Executable::indexParts(Plan &Within) {
  for (Plan::Part &Each : Within.Parts) {
    Index.emplace(Each.Source, &Each);
    for (Plan &Body : Each.Bodies)
      indexParts(Body);
  }
}

Plan::Part *Executable::partFor(cudaGraphNode_t Source) {
  if (Index.empty())
    indexParts(Whole);
  const auto Entry = Index.find(Source);
  if (Entry == Index.end())
    return nullptr;
  Plan::Part *Part = Entry->second;
  // The caller may replace its bodies, and with them their parts.
  if (!Part->Bodies.empty())
    Index.clear();
  return Part;
}

} // namespace waste::graph
