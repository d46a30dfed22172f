#include "devrt/stream/HostFunction.h"

#include "devrt/exec/Launch.h"
#include "devrt/stream/Scheduler.h"

namespace waste::stream {
namespace {

thread_local bool IsInside = false;

class HostFunction final : public Operation {
public:
  explicit HostFunction(std::function<void(cudaError_t)> Function)
      : Operation(Nature::HostFunction), Function(std::move(Function)) {}

  Result run() override {
    call(cudaSuccess);
    return {};
  }

  void skip(cudaError_t Fault) override { call(Fault); }

private:
  void call(cudaError_t Status) noexcept {
    exec::flushPrintf();
    IsInside = true;
    Function(Status);
    IsInside = false;
  }

  std::function<void(cudaError_t)> Function;
};

} // namespace

void enqueueHostFunction(const StreamRef &Target, std::function<void(cudaError_t)> Function) {
  Scheduler::get().enqueue(Target, std::make_unique<HostFunction>(std::move(Function)));
}

bool isInHostFunction() { return IsInside; }

} // namespace waste::stream
