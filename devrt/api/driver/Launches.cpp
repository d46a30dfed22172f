// Launches kernels, and suggests their shapes.
#include "devrt/api/driver/Implementations.h"

#include "devrt/api/common/Kernels.h"
#include "devrt/api/common/NodeContents.h"
#include "devrt/core/device/Occupancy.h"

#include <cstring>
#include <map>

namespace waste::driver {
namespace {

cudaLaunchConfig_t toRuntime(const CUlaunchConfig *Own) {
  if (!Own)
    return {};
  return {{Own->gridDimX, Own->gridDimY, Own->gridDimZ},
          {Own->blockDimX, Own->blockDimY, Own->blockDimZ},
          Own->sharedMemBytes,
          Own->hStream,
          reinterpret_cast<cudaLaunchAttribute *>(Own->attrs),
          Own->numAttrs};
}

/// Before CUDA 4, a launch was put together by several calls on its function.
struct Preparation {
  dim3 Block;
  unsigned SharedSize = 0;
  size_t ParametersSize = 0;
  std::array<char, 4096> Parameters{};
};

cudaError_t withPreparation(const void *Kernel,
                            const std::function<cudaError_t(Preparation &)> &Body) {
  static std::mutex Lock;
  static auto &Preparations = *new std::map<const void *, Preparation>;
  return api::callOnKernel(Kernel, [&](const module::Function &) {
    const std::lock_guard Guard(Lock);
    return Body(Preparations[Kernel]);
  });
}

} // namespace

cudaError_t launchConfigured(const CUlaunchConfig *Config, const void *Kernel, void **Listed,
                             void **Extra) {
  if (!Config)
    return cudaErrorInvalidValue;
  return api::callOnKernel(Kernel, [&](const module::Function &Found) {
    std::vector<void *> Arguments;
    if (const cudaError_t Error = api::unpackArguments(Found.kernel(), Listed, Extra, Arguments))
      return Error;
    const cudaLaunchConfig_t Own = toRuntime(Config);
    return api::launchKernelExC(&Own, Kernel, Arguments.data());
  });
}

cudaError_t launchKernel(const void *Kernel, unsigned GridX, unsigned GridY, unsigned GridZ,
                         unsigned BlockX, unsigned BlockY, unsigned BlockZ, unsigned SharedSize,
                         cudaStream_t Stream, void **Listed, void **Extra) {
  const CUlaunchConfig Config{GridX,  GridY,      GridZ,  BlockX,  BlockY,
                              BlockZ, SharedSize, Stream, nullptr, 0};
  return launchConfigured(&Config, Kernel, Listed, Extra);
}

cudaError_t launchCooperative(const void *Kernel, unsigned GridX, unsigned GridY, unsigned GridZ,
                              unsigned BlockX, unsigned BlockY, unsigned BlockZ,
                              unsigned SharedSize, cudaStream_t Stream, void **Arguments) {
  return api::launchCooperativeKernel(Kernel, {GridX, GridY, GridZ}, {BlockX, BlockY, BlockZ},
                                      Arguments, SharedSize, Stream);
}

// Occupancy.

cudaError_t suggestBlockSize(int *GridSize, int *BlockSize, const void *Kernel,
                             CUoccupancyB2DSize SharedSizeFor, size_t SharedSize, int Limit) {
  return suggestBlockSizeWithFlags(GridSize, BlockSize, Kernel, SharedSizeFor, SharedSize, Limit,
                                   CU_OCCUPANCY_DEFAULT);
}

cudaError_t suggestBlockSizeWithFlags(int *GridSize, int *BlockSize, const void *Kernel,
                                      CUoccupancyB2DSize SharedSizeFor, size_t SharedSize,
                                      int Limit, unsigned Flags) {
  return api::callOnKernel(Kernel, [&](const module::Function &Found) {
    if (!GridSize || !BlockSize || Limit < 0 ||
        !api::hasOnly(Flags, CU_OCCUPANCY_DISABLE_CACHING_OVERRIDE))
      return cudaErrorInvalidValue;
    const device::Suggestion Best =
        device::suggestBlockSize(Found.attributesForOccupancy(), Limit, [&](int Size) {
          return SharedSizeFor ? SharedSizeFor(Size) : SharedSize;
        });
    *GridSize = Best.GridSize;
    return give(BlockSize, Best.BlockSize);
  });
}

cudaError_t getLargestCluster(int *Size, const void *Kernel, const CUlaunchConfig *Config) {
  const cudaLaunchConfig_t Own = toRuntime(Config);
  return api::occupancyMaxPotentialClusterSize(Size, Kernel, Config ? &Own : nullptr);
}

cudaError_t getActiveClusters(int *Count, const void *Kernel, const CUlaunchConfig *Config) {
  const cudaLaunchConfig_t Own = toRuntime(Config);
  return api::occupancyMaxActiveClusters(Count, Kernel, Config ? &Own : nullptr);
}

// Launches as they were before CUDA 4.

cudaError_t setBlockShape(const void *Kernel, int X, int Y, int Z) {
  return withPreparation(Kernel, [&](Preparation &Own) {
    return X > 0 && Y > 0 && Z > 0 ? give(&Own.Block, dim3(X, Y, Z)) : cudaErrorInvalidValue;
  });
}

cudaError_t setSharedSize(const void *Kernel, unsigned Size) {
  return withPreparation(Kernel, [&](Preparation &Own) { return give(&Own.SharedSize, Size); });
}

cudaError_t setParameterSize(const void *Kernel, unsigned Size) {
  return withPreparation(Kernel, [&](Preparation &Own) {
    return Size <= Own.Parameters.size() ? give(&Own.ParametersSize, Size) : cudaErrorInvalidValue;
  });
}

cudaError_t setParameterBytes(const void *Kernel, int Offset, void *Value, unsigned Size) {
  return withPreparation(Kernel, [&](Preparation &Own) {
    if (!Value || Offset < 0 || size_t{Size} + Offset > Own.Parameters.size())
      return cudaErrorInvalidValue;
    std::memcpy(Own.Parameters.data() + Offset, Value, Size);
    return cudaSuccess;
  });
}

cudaError_t launchGridAsync(const void *Kernel, int Width, int Height, cudaStream_t Stream) {
  return withPreparation(Kernel, [&](Preparation &Own) {
    std::array<void *, 5> Extra{CU_LAUNCH_PARAM_BUFFER_POINTER, Own.Parameters.data(),
                                CU_LAUNCH_PARAM_BUFFER_SIZE, &Own.ParametersSize,
                                CU_LAUNCH_PARAM_END};
    return launchKernel(Kernel, Width, Height, 1, Own.Block.x, Own.Block.y, Own.Block.z,
                        Own.SharedSize, Stream, nullptr, Extra.data());
  });
}

cudaError_t launchGrid(const void *Kernel, int Width, int Height) {
  return launchGridAsync(Kernel, Width, Height, nullptr);
}

cudaError_t launchOneBlock(const void *Kernel) { return launchGrid(Kernel, 1, 1); }

} // namespace waste::driver
