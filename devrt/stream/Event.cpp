#include "devrt/stream/Event.h"

#include "devrt/stream/Scheduler.h"

namespace waste::stream {
namespace {

/// Does nothing; what matters is what it waits for.
class Barrier final : public Operation {
public:
  Barrier() : Operation(Nature::Instant) {}
  Result run() override { return {}; }
};

} // namespace

class Event::Stamp final : public Operation {
public:
  explicit Stamp(std::shared_ptr<Time> When) : Operation(Nature::Instant), When(std::move(When)) {}

  Result run() override {
    *When = std::chrono::steady_clock::now();
    return {};
  }

private:
  std::shared_ptr<Time> When;
};

std::optional<Event::Record> Event::latest() const {
  const std::lock_guard Guard(Lock);
  return Latest;
}

void Event::record(const StreamRef &Target) {
  auto When = std::make_shared<Time>();
  Milestone Done = Scheduler::get().enqueue(Target, std::make_unique<Stamp>(When));
  const std::lock_guard Guard(Lock);
  Latest = {std::move(Done), std::move(When)};
}

void Event::holdBack(const StreamRef &Target) const {
  if (const std::optional<Record> Last = latest())
    Scheduler::get().enqueue(Target, std::make_unique<Barrier>(), {Last->Done});
}

cudaError_t Event::query() const {
  const std::optional<Record> Last = latest();
  return Last ? Scheduler::get().query(Last->Done) : cudaSuccess;
}

cudaError_t Event::wait() const {
  const std::optional<Record> Last = latest();
  return Last ? Scheduler::get().wait(Last->Done) : cudaSuccess;
}

cudaError_t Event::millisecondsSince(const Event &Start, float &Result) const {
  const std::optional<Record> From = Start.latest();
  const std::optional<Record> To = latest();
  if (!From || !To || !Start.IsTimed || !IsTimed)
    return cudaErrorInvalidResourceHandle;
  // A GPU would long have passed a start event in a stream that nobody has waited for.
  cudaError_t Error = Scheduler::get().query(To->Done);
  if (Error == cudaSuccess)
    Error = Scheduler::get().wait(From->Done);
  if (Error == cudaSuccess)
    Result = std::chrono::duration<float, std::milli>(*To->When - *From->When).count();
  return Error;
}

} // namespace waste::stream
