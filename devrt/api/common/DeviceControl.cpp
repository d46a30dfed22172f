// Calls that configure the context, and wait for its device.
#include "devrt/api/common/Call.h"

#include "devrt/core/stream/Submit.h"

using namespace waste;
using namespace waste::api;

cudaError_t api::deviceGetLimit(size_t *Value, cudaLimit Limit) {
  return callOnDevice(
      [&] { return Value ? device::context().getLimit(Limit, *Value) : cudaErrorInvalidValue; });
}

cudaError_t api::deviceSetLimit(cudaLimit Limit, size_t Value) {
  return callOutsideCapture([&] { return device::context().setLimit(Limit, Value); });
}

cudaError_t api::deviceGetCacheConfig(cudaFuncCache *Config) {
  return callOnDevice([&] { return give(Config, device::context().Chosen.CacheConfig); });
}

cudaError_t api::deviceSetCacheConfig(cudaFuncCache Config) {
  return callOutsideCapture([&] {
    if (!isAtMost(Config, cudaFuncCachePreferEqual))
      return cudaErrorInvalidValue;
    device::context().Chosen.CacheConfig = Config;
    return cudaSuccess;
  });
}

// The modelled GPU has banks of a fixed size.

cudaError_t api::deviceGetSharedMemConfig(cudaSharedMemConfig *Config) {
  return callOnDevice([&] { return give(Config, cudaSharedMemBankSizeFourByte); });
}

cudaError_t api::deviceSetSharedMemConfig(cudaSharedMemConfig Config) {
  return callOnDevice([&] { return require(isAtMost(Config, cudaSharedMemBankSizeEightByte)); });
}

// No cache lines persist and no profiler is attached, so these have nothing to do.

cudaError_t api::ctxResetPersistingL2Cache() { return checkDevice(); }
cudaError_t api::profilerStart() { return checkDevice(); }
cudaError_t api::profilerStop() { return checkDevice(); }

cudaError_t api::deviceSynchronize() {
  return callOnDevice([] { return stream::synchronizeContext(device::context()); });
}
