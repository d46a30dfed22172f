#include "devrt/core/stream/HostFunction.h"

#include "devrt/engine/exec/Launch.h"

namespace waste::stream {

static thread_local bool IsInside = false;

HostFunction::HostFunction(cudaHostNodeParams Call)
    : Operation(Nature::HostFunction), Call(Call), Body([Call](cudaError_t Status) {
        if (Status == cudaSuccess)
          Call.fn(Call.userData);
      }) {}

Operation::Result HostFunction::run() {
  call(cudaSuccess);
  return {};
}

void HostFunction::call(cudaError_t Status) noexcept {
  exec::flushPrintf();
  IsInside = true;
  Body(Status);
  IsInside = false;
}

bool isInHostFunction() { return IsInside; }

} // namespace waste::stream
