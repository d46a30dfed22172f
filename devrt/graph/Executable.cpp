#include "devrt/graph/Executable.h"

#include "devrt/stream/Scheduler.h"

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
    Flat.emplace(Whole);
  if (!applyChanges(Flat->MemoryChanges, (Flags & cudaGraphInstantiateFlagAutoFreeOnLaunch) != 0))
    return cudaErrorInvalidValue;
  enqueueInOrder(Target);
  return cudaSuccess;
}

void Executable::enqueueInOrder(const stream::StreamRef &Target) {
  stream::Scheduler &Queues = stream::Scheduler::get();
  const std::vector<Schedule::Entry> &Entries = Flat->Entries;
  while (Lanes.size() < Flat->LaneCount)
    Lanes.push_back(stream::Stream::newId());

  std::vector<stream::Milestone> Done;
  Done.reserve(Entries.size());
  Done.push_back(Queues.enqueue(Target, Entries.front().Work, Previous));
  for (const Schedule::Entry &Each : std::span(Entries).subspan(1)) {
    // The stream's own order is enough to run them by.
    std::vector<stream::Milestone> After;
    if (stream::isOrderChecked())
      for (const size_t Earlier : Each.After)
        After.push_back(Done[Earlier]);
    const uint64_t Lane = &Each == &Entries.back() ? 0 : Lanes[Each.Lane];
    Done.push_back(Queues.enqueue(Target, Each.Work, std::move(After), Lane));
  }
  Previous = {Done.back()};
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
