// What the program has configured on the device. Most of it only tunes a GPU, and is kept so that
// the program can read it back.
#pragma once

#include "headers/driver_types.h"

#include <atomic>

namespace waste::device {

struct Settings {
  std::atomic<unsigned> Flags = cudaDeviceMapHost;
  std::atomic<cudaFuncCache> CacheConfig = cudaFuncCachePreferNone;
  std::atomic<size_t> StackSize = 1024;
  std::atomic<size_t> PrintfBufferSize = size_t{1} << 20;
  std::atomic<size_t> PendingLaunchCount = 2048;
  std::atomic<size_t> L2FetchGranularity = 64;
  std::atomic<size_t> PersistingL2Size = 0;
  std::atomic<unsigned> EnabledPeers = 0; ///< A bit for each device whose memory kernels may use.
};

/// Of the current device.
Settings &settings();
/// No other thread may be using the device.
void resetSettings();

cudaError_t getLimit(cudaLimit Which, size_t &Value);
cudaError_t setLimit(cudaLimit Which, size_t Value);

} // namespace waste::device
