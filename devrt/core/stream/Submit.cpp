#include "devrt/core/stream/Submit.h"

#include "devrt/core/stream/Capture.h"
#include "devrt/core/stream/Scheduler.h"

namespace waste::stream {
namespace {

class NamedTask final : public Operation {
public:
  NamedTask(std::string Name, std::function<void()> Task)
      : Operation(Nature::Finite), Name(std::move(Name)), Task(std::move(Task)) {}

  Result run() override {
    try {
      Task();
    } catch (const std::bad_alloc &) {
      return {cudaErrorMemoryAllocation};
    }
    return {};
  }

  std::string name() const override { return Name; }

private:
  std::string Name;
  std::function<void()> Task;
};

} // namespace

cudaError_t submit(const StreamRef &Target, OperationRef Work) {
  if (Target->Ordering == Stream::Mode::Collecting) {
    Target->Collected = std::move(Work);
    return cudaSuccess;
  }
  if (const std::optional<cudaError_t> Captured = capture(*Target, Work))
    return *Captured;
  Scheduler::get().enqueue(Target, std::move(Work));
  return cudaSuccess;
}

cudaError_t submitAndWait(const StreamRef &Target, OperationRef Work) {
  if (const cudaError_t Error = refuseIfCaptured(*Target))
    return Error;
  return Scheduler::get().enqueueAndWait(Target, std::move(Work));
}

cudaError_t submitTask(const StreamRef &Target, std::string Name, std::function<void()> Task) {
  return submit(Target, std::make_shared<NamedTask>(std::move(Name), std::move(Task)));
}

bool isRecording(const Stream &Target) {
  return Target.Ordering == Stream::Mode::Collecting || isCaptured(Target);
}

cudaError_t synchronize(const StreamRef &Target) {
  const cudaError_t Error = refuseIfCapturedOrUnsafe(*Target);
  return Error != cudaSuccess ? Error : Scheduler::get().wait(Target);
}

cudaError_t query(const StreamRef &Target) {
  const cudaError_t Error = refuseIfCapturedOrUnsafe(*Target);
  return Error != cudaSuccess ? Error : Scheduler::get().query(Target);
}

cudaError_t synchronizeContext(device::Context &Own) {
  const cudaError_t Error = refuseIfContextIsCaptured(Own);
  return Error != cudaSuccess ? Error : Scheduler::get().waitForAll(Own);
}

} // namespace waste::stream
