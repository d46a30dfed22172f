// How many blocks of a kernel one multiprocessor holds, by the arithmetic of the modelled GPU.
#pragma once

#include "headers/driver_types.h"

#include <functional>

namespace waste::device {

/// BlockSize is positive.
int activeBlocks(const cudaFuncAttributes &Kernel, int BlockSize, size_t DynamicShared);

/// The dynamic shared memory that each of that many blocks could have. Blocks is positive.
size_t availableDynamicShared(const cudaFuncAttributes &Kernel, int Blocks);

/// In blocks.
int largestCluster(const cudaFuncAttributes &Kernel);

struct Suggestion {
  int BlockSize = 0;
  int GridSize = 0; ///< The smallest that fills the device.
};

/// The largest block size that keeps the most threads active. A SizeLimit of 0 sets no limit.
Suggestion suggestBlockSize(const cudaFuncAttributes &Kernel, int SizeLimit,
                            const std::function<size_t(int)> &DynamicSharedFor);

} // namespace waste::device
