// Entry points that configure, wait for and reset the device.
#include "devrt/api/runtime/Handles.h"

#include "devrt/core/device/Settings.h"
#include "devrt/core/module/Registry.h"
#include "devrt/core/stream/HostFunction.h"
#include "devrt/core/stream/Scheduler.h"
#include "devrt/core/stream/Submit.h"
#include "devrt/memory/Memory.h"
#include "headers/cuda_profiler_api.h"

#include <bit>

using namespace waste;
using namespace waste::api;

cudaError_t cudaGetDeviceFlags(unsigned *Flags) {
  return remember(give(Flags, device::settings().Flags));
}

cudaError_t cudaSetDeviceFlags(unsigned Flags) {
  if (!hasOnly(Flags, cudaDeviceMask) || std::popcount(Flags & cudaDeviceScheduleMask) > 1)
    return remember(cudaErrorInvalidValue);
  device::settings().Flags = Flags | cudaDeviceMapHost;
  return cudaSuccess;
}

cudaError_t cudaDeviceGetLimit(size_t *Value, cudaLimit Limit) {
  return callOnDevice(
      [&] { return Value ? device::getLimit(Limit, *Value) : cudaErrorInvalidValue; });
}

cudaError_t cudaDeviceSetLimit(cudaLimit Limit, size_t Value) {
  return callOutsideCapture([&] { return device::setLimit(Limit, Value); });
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache *Config) {
  return callOnDevice([&] { return give(Config, device::settings().CacheConfig); });
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache Config) {
  return callOutsideCapture([&] {
    if (!isAtMost(Config, cudaFuncCachePreferEqual))
      return cudaErrorInvalidValue;
    device::settings().CacheConfig = Config;
    return cudaSuccess;
  });
}

// The modelled GPU has banks of a fixed size.

cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig *Config) {
  return callOnDevice([&] { return give(Config, cudaSharedMemBankSizeFourByte); });
}

cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig Config) {
  return callOnDevice([&] { return require(isAtMost(Config, cudaSharedMemBankSizeEightByte)); });
}

// No cache lines persist and no profiler is attached, so these have nothing to do.

cudaError_t cudaCtxResetPersistingL2Cache() { return remember(checkDevice()); }
cudaError_t cudaProfilerStart() { return remember(checkDevice()); }
cudaError_t cudaProfilerStop() { return remember(checkDevice()); }

cudaError_t cudaDeviceSynchronize() { return callOnDevice(stream::synchronizeDevice); }

cudaError_t cudaDeviceReset() {
  return call([] {
    if (stream::isInHostFunction())
      return cudaErrorNotPermitted;
    if (!stream::Scheduler::get().settle())
      return cudaErrorCudartUnloading;
    destroyStreamsOfDevice();
    memory::reset();
    module::resetAll();
    device::resetSettings();
    stream::Scheduler::get().clearFault();
    return cudaSuccess;
  });
}

cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }
cudaError_t cudaThreadExit() { return cudaDeviceReset(); }
cudaError_t cudaThreadGetLimit(size_t *Value, cudaLimit Limit) {
  return cudaDeviceGetLimit(Value, Limit);
}
cudaError_t cudaThreadSetLimit(cudaLimit Limit, size_t Value) {
  return cudaDeviceSetLimit(Limit, Value);
}
cudaError_t cudaThreadGetCacheConfig(cudaFuncCache *Config) {
  return cudaDeviceGetCacheConfig(Config);
}
cudaError_t cudaThreadSetCacheConfig(cudaFuncCache Config) {
  return cudaDeviceSetCacheConfig(Config);
}
