#include "devrt/core/stream/Event.h"

#include "devrt/core/stream/Polling.h"
#include "devrt/core/stream/Scheduler.h"
#include "devrt/core/stream/Submit.h"

namespace waste::stream {

void Event::Tickets::add(uint64_t Ticket) {
  const std::lock_guard Guard(Lock);
  Queued.push_back(Ticket);
}

uint64_t Event::Tickets::take() {
  const std::lock_guard Guard(Lock);
  const uint64_t Oldest = Queued.front();
  Queued.pop_front();
  return Oldest;
}

void Event::Record::onQueued(const StreamRef &Target, uint64_t Count, const StepRef &Step) {
  const uint64_t Ticket = Marker->Shared ? Marker->Shared->begin() : 0;
  if (Marker->Shared)
    Own.add(Ticket);
  Marker->setLatest({Milestone{Target, Count, Step}, When, {}, Ticket});
}

Operation::Result Event::Record::run() {
  *When = std::chrono::steady_clock::now();
  if (Marker->Shared)
    Marker->Shared->end(Own.take());
  return {};
}

void Event::Wait::addPrerequisites(std::vector<Milestone> &After) const {
  State Last = Marker->latest();
  if (Marker->Shared)
    Awaited.add(Last.Ticket);
  if (Last.Done)
    After.push_back(std::move(*Last.Done));
}

Operation::Result Event::Wait::run() {
  if (Marker->Shared)
    Marker->Shared->waitFor(Awaited.take());
  return {};
}

void Event::Wait::skip(cudaError_t /*Fault*/) {
  if (Marker->Shared)
    Awaited.take();
}

Event::Event(device::Context &Owner, unsigned Flags, std::optional<SharedRecords> Shared)
    : Flags(Flags), Owner(Owner.ref()), Shared(std::move(Shared)) {}

Event::State Event::latest() const {
  const std::lock_guard Guard(Lock);
  if (const uint64_t Ticket = Shared ? Shared->latest() : 0; Ticket != Latest.Ticket)
    return {{}, {}, {}, Ticket};
  return Latest;
}

void Event::setLatest(State New) {
  const std::lock_guard Guard(Lock);
  Latest = std::move(New);
}

cudaError_t Event::record(const StreamRef &Target, bool IsExternal, cudaGraphEdgeData Edges) {
  if (&Target->context() != Owner.get())
    return cudaErrorInvalidResourceHandle;
  if (IsExternal && !isCaptured(*Target))
    return cudaErrorIllegalState;
  if (Shared && !IsExternal && isCaptured(*Target))
    return cudaErrorStreamCaptureUnsupported;
  if (CapturePoint Here; !IsExternal)
    if (const std::optional<cudaError_t> Error = markCapturePoint(*Target, Here)) {
      if (Edges.from_port != 0)
        for (Dependency &Each : Here.Nodes)
          Each.Data = Edges;
      if (*Error == cudaSuccess)
        setLatest({{}, {}, std::move(Here)});
      return *Error;
    }
  return submit(Target, std::make_shared<Record>(shared_from_this()));
}

cudaError_t Event::holdBack(const StreamRef &Target, bool IsExternal) {
  if (IsExternal && !isCaptured(*Target))
    return cudaErrorIllegalState;
  if (!IsExternal) {
    const State Last = latest();
    if (!Last.Done && !Last.Captured && Last.Ticket == 0)
      return cudaSuccess;
    if (const auto Error = waitInCapture(Target, Last.Captured ? &*Last.Captured : nullptr))
      return *Error;
  }
  return submit(Target, std::make_shared<Wait>(shared_from_this()));
}

/// Why the host may neither query nor wait for an event just now.
static cudaError_t refuseLook(const std::optional<CapturePoint> &Captured) {
  return Captured ? refuseCapturedEvent(*Captured) : refuseIfUnsafeForCapture();
}

cudaError_t Event::query() const {
  const State Last = latest();
  if (const cudaError_t Error = refuseLook(Last.Captured))
    return Error;
  if (Last.Done)
    return Scheduler::get().query(*Last.Done);
  return !Shared || Shared->hasEnded(Last.Ticket) ? cudaSuccess : cudaErrorNotReady;
}

cudaError_t Event::wait() const {
  const State Last = latest();
  if (const cudaError_t Error = refuseLook(Last.Captured))
    return Error;
  if (Last.Done)
    return Scheduler::get().wait(*Last.Done);
  if (Shared)
    Shared->waitFor(Last.Ticket);
  return cudaSuccess;
}

cudaError_t Event::millisecondsSince(const Event &Start, float &Result) const {
  const State From = Start.latest();
  const State To = latest();
  if (From.Captured || To.Captured)
    return refuseCapturedEvent(From.Captured ? *From.Captured : *To.Captured);
  if (!From.Done || !To.Done || !Start.isTimed() || !isTimed() || Start.Owner != Owner)
    return cudaErrorInvalidResourceHandle;
  Scheduler &Queues = Scheduler::get();
  cudaError_t Error = Queues.query(*To.Done);
  // A GPU would long have passed a start event in a stream that nobody has waited for, unless that
  // stream is stuck.
  const auto IsSettled = [&] {
    const bool MayBeReached = Queues.isOtherWorkMoving(paceOfRunning());
    Error = Queues.query(*From.Done);
    return Error != cudaErrorNotReady || !MayBeReached;
  };
  if (Error == cudaSuccess)
    pollUntil(IsSettled, exec::Pace::Waiting);
  if (Error == cudaSuccess)
    Result = std::chrono::duration<float, std::milli>(To.When->load() - From.When->load()).count();
  return Error;
}

} // namespace waste::stream
