#include "devrt/core/device/Settings.h"

#include "devrt/base/options/Devices.h"
#include "devrt/memory/Memory.h"

#include <memory>
#include <optional>

namespace waste::device {
namespace {

constinit Settings OfDevices[MostDevices];

struct Limit {
  std::atomic<size_t> &Value;
  size_t Most = SIZE_MAX;
  size_t Step = 1;
};

std::optional<Limit> findLimit(cudaLimit Which) {
  switch (Which) {
  case cudaLimitStackSize:
    return Limit{settings().StackSize, size_t{512} << 10, 16};
  case cudaLimitPrintfFifoSize:
    return Limit{settings().PrintfBufferSize};
  case cudaLimitDevRuntimePendingLaunchCount:
    return Limit{settings().PendingLaunchCount};
  case cudaLimitMaxL2FetchGranularity:
    return Limit{settings().L2FetchGranularity, 128};
  case cudaLimitPersistingL2CacheSize:
    return Limit{settings().PersistingL2Size};
  default:
    return std::nullopt;
  }
}

cudaError_t refuseLimit(cudaLimit Which) {
  return Which == cudaLimitDevRuntimeSyncDepth ? cudaErrorUnsupportedLimit : cudaErrorInvalidValue;
}

} // namespace

Settings &settings() { return OfDevices[current()]; }

void resetSettings() { std::construct_at(&settings()); }

cudaError_t getLimit(cudaLimit Which, size_t &Value) {
  if (Which == cudaLimitMallocHeapSize)
    Value = memory::heapLimit();
  else if (const std::optional<Limit> Found = findLimit(Which))
    Value = Found->Value;
  else
    return refuseLimit(Which);
  return cudaSuccess;
}

cudaError_t setLimit(cudaLimit Which, size_t Value) {
  if (Which == cudaLimitMallocHeapSize)
    return memory::setHeapLimit(Value) ? cudaSuccess : cudaErrorInvalidValue;
  const std::optional<Limit> Found = findLimit(Which);
  if (!Found)
    return refuseLimit(Which);
  if (Value > Found->Most)
    return cudaErrorInvalidValue;
  Found->Value = memory::roundUp(Value, Found->Step);
  return cudaSuccess;
}

} // namespace waste::device
