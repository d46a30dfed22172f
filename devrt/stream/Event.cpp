#include "devrt/stream/Event.h"

#include "devrt/device/Properties.h"
#include "devrt/stream/Scheduler.h"
#include "devrt/stream/Submit.h"

namespace waste::stream {

Operation::Result Event::Record::run() {
  *When = std::chrono::steady_clock::now();
  return {};
}

void Event::Wait::addPrerequisites(std::vector<Milestone> &After) const {
  if (std::optional<Milestone> Done = Marker->latest().Done)
    After.push_back(std::move(*Done));
}

Event::Event(unsigned Flags) : Flags(Flags), Device(device::current()) {}

Event::State Event::latest() const {
  const std::lock_guard Guard(Lock);
  return Latest;
}

void Event::setLatest(State New) {
  const std::lock_guard Guard(Lock);
  Latest = std::move(New);
}

cudaError_t Event::record(const StreamRef &Target, bool IsExternal) {
  if (Target->Device != Device)
    return cudaErrorInvalidResourceHandle;
  if (IsExternal && !isCaptured(*Target))
    return cudaErrorIllegalState;
  if (CapturePoint Here; !IsExternal)
    if (const std::optional<cudaError_t> Error = markCapturePoint(*Target, Here)) {
      if (*Error == cudaSuccess)
        setLatest({{}, {}, std::move(Here)});
      return *Error;
    }
  // Other processes take a record for complete; see api/Interprocess.cpp.
  const bool IsShared = (Flags & cudaEventInterprocess) != 0 && !IsExternal;
  return (IsShared ? submitAndWait : submit)(Target, std::make_shared<Record>(shared_from_this()));
}

cudaError_t Event::holdBack(const StreamRef &Target, bool IsExternal) {
  if (IsExternal && !isCaptured(*Target))
    return cudaErrorIllegalState;
  if (!IsExternal) {
    const State Last = latest();
    if (!Last.Done && !Last.Captured)
      return cudaSuccess;
    if (const auto Error = waitInCapture(Target, Last.Captured ? &*Last.Captured : nullptr))
      return *Error;
  }
  return submit(Target, std::make_shared<Wait>(shared_from_this()));
}

cudaError_t Event::query() const {
  const State Last = latest();
  if (Last.Captured)
    return refuseCapturedEvent(*Last.Captured);
  if (const cudaError_t Error = refuseIfUnsafeForCapture())
    return Error;
  return Last.Done ? Scheduler::get().query(*Last.Done) : cudaSuccess;
}

cudaError_t Event::wait() const {
  const State Last = latest();
  if (Last.Captured)
    return refuseCapturedEvent(*Last.Captured);
  if (const cudaError_t Error = refuseIfUnsafeForCapture())
    return Error;
  return Last.Done ? Scheduler::get().wait(*Last.Done) : cudaSuccess;
}

cudaError_t Event::millisecondsSince(const Event &Start, float &Result) const {
  const State From = Start.latest();
  const State To = latest();
  if (From.Captured || To.Captured)
    return refuseCapturedEvent(From.Captured ? *From.Captured : *To.Captured);
  if (!From.Done || !To.Done || !Start.isTimed() || !isTimed() || Start.Device != Device)
    return cudaErrorInvalidResourceHandle;
  // A GPU would long have passed a start event in a stream that nobody has waited for.
  cudaError_t Error = Scheduler::get().query(*To.Done);
  if (Error == cudaSuccess)
    Error = Scheduler::get().wait(*From.Done);
  if (Error == cudaSuccess)
    Result = std::chrono::duration<float, std::milli>(To.When->load() - From.When->load()).count();
  return Error;
}

} // namespace waste::stream
