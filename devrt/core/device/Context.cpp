#include "devrt/core/device/Context.h"

#include "devrt/memory/Memory.h"

#include <cassert>
#include <cstddef>
#include <optional>

namespace waste::device {
namespace {

uint64_t newNumber() {
  static std::atomic<uint64_t> Count = 0;
  return ++Count;
}

struct Limit {
  std::atomic<size_t> &Value;
  size_t Most = SIZE_MAX;
  size_t Step = 1;
};

std::optional<Limit> findLimit(Settings &Chosen, cudaLimit Which) {
  switch (Which) {
  case cudaLimitStackSize:
    return Limit{Chosen.StackSize, size_t{512} << 10, 16};
  case cudaLimitPrintfFifoSize:
    return Limit{Chosen.PrintfBufferSize};
  case cudaLimitDevRuntimePendingLaunchCount:
    return Limit{Chosen.PendingLaunchCount};
  case cudaLimitMaxL2FetchGranularity:
    return Limit{Chosen.L2FetchGranularity, 128};
  case cudaLimitPersistingL2CacheSize:
    return Limit{Chosen.PersistingL2Size};
  default:
    return std::nullopt;
  }
}

cudaError_t refuseLimit(cudaLimit Which) {
  return Which == cudaLimitDevRuntimeSyncDepth ? cudaErrorUnsupportedLimit : cudaErrorInvalidValue;
}

} // namespace

Context::Context(int Device, bool IsPrimary)
    : Owner(Device), IsPrimary(IsPrimary),
      Handle(0x5900'0000'0000'0000 + newNumber() * alignof(std::max_align_t)), Id(newNumber()) {}

// A thread may have allocated in it while another destroyed it.
Context::~Context() {
  assert(isDestroyed() && "a device holds its active contexts, and its primary one for ever");
  memory::releaseAll(*this);
}

void Context::clear() {
  memory::releaseAll(*this);
  std::construct_at(&Chosen);
  Id = newNumber();
}

cudaError_t Context::getLimit(cudaLimit Which, size_t &Value) {
  if (Which == cudaLimitMallocHeapSize)
    Value = memory::heapLimit(*this);
  else if (const std::optional<Limit> Found = findLimit(Chosen, Which))
    Value = Found->Value;
  else
    return refuseLimit(Which);
  return cudaSuccess;
}

cudaError_t Context::setLimit(cudaLimit Which, size_t Value) {
  if (Which == cudaLimitMallocHeapSize)
    return memory::setHeapLimit(*this, Value) ? cudaSuccess : cudaErrorInvalidValue;
  const std::optional<Limit> Found = findLimit(Chosen, Which);
  if (!Found)
    return refuseLimit(Which);
  if (Value > Found->Most)
    return cudaErrorInvalidValue;
  Found->Value = memory::roundUp(Value, Found->Step);
  return cudaSuccess;
}

} // namespace waste::device
