// Calls that describe and tune kernels.
#include "devrt/api/common/Kernels.h"

#include "devrt/core/device/Occupancy.h"
#include "devrt/core/device/Properties.h"
#include "devrt/core/module/LaunchRules.h"
#include "headers/waste/runtime/occupancy.h"

using namespace waste;
using namespace waste::api;

cudaError_t api::funcGetName(const char **Name, const void *HostStub) {
  return callOnKernel(
      HostStub, [&](const module::Function &Kernel) { return give(Name, Kernel.kernel().Name); });
}

cudaError_t api::funcGetParamInfo(const void *HostStub, size_t Index, size_t *Offset,
                                  size_t *Size) {
  return callOnKernel(HostStub, [&](const module::Function &Kernel) {
    if (Index >= Kernel.kernel().ParameterCount)
      return cudaErrorInvalidValue;
    // The size is optional.
    give(Size, Kernel.kernel().Parameters[Index].Size);
    return give(Offset, Kernel.kernel().Parameters[Index].Offset);
  });
}

cudaError_t api::funcGetAttributes(cudaFuncAttributes *Attributes, const void *HostStub) {
  return callOnKernel(HostStub, [&](const module::Function &Kernel) {
    return give(Attributes, Kernel.attributes());
  });
}

cudaError_t api::funcSetAttribute(const void *HostStub, cudaFuncAttribute Attribute, int Value) {
  return callOnKernel(
      HostStub, [&](module::Function &Kernel) { return Kernel.setAttribute(Attribute, Value); });
}

cudaError_t api::funcSetCacheConfig(const void *HostStub, cudaFuncCache Config) {
  return callOnKernel(HostStub, [&](module::Function &Kernel) {
    if (!isAtMost(Config, cudaFuncCachePreferEqual))
      return cudaErrorInvalidValue;
    Kernel.setCacheConfig(Config);
    return cudaSuccess;
  });
}

// This is a preference, which a device is free to ignore.
cudaError_t api::funcSetSharedMemConfig(const void *HostStub, cudaSharedMemConfig Config) {
  return callOnKernel(HostStub, [&](const module::Function &) {
    return require(isAtMost(Config, cudaSharedMemBankSizeEightByte));
  });
}

cudaError_t api::occupancyMaxActiveBlocksPerMultiprocessor(int *Blocks, const void *HostStub,
                                                           int BlockSize, size_t SharedSize) {
  return occupancyMaxActiveBlocksPerMultiprocessorWithFlags(Blocks, HostStub, BlockSize, SharedSize,
                                                            cudaOccupancyDefault);
}

cudaError_t api::occupancyMaxActiveBlocksPerMultiprocessorWithFlags(
    int *Blocks, const void *HostStub, int BlockSize, size_t SharedSize, unsigned Flags) {
  return callOnKernel(HostStub, [&](const module::Function &Kernel) {
    if (BlockSize <= 0 || !hasOnly(Flags, cudaOccupancyDisableCachingOverride))
      return cudaErrorInvalidValue;
    return give(Blocks,
                device::activeBlocks(Kernel.attributesForOccupancy(), BlockSize, SharedSize));
  });
}

cudaError_t api::occupancyAvailableDynamicSMemPerBlock(size_t *SharedSize, const void *HostStub,
                                                       int Blocks, int BlockSize) {
  return callOnKernel(HostStub, [&](const module::Function &Kernel) {
    const cudaFuncAttributes Attributes = Kernel.attributesForOccupancy();
    if (Blocks <= 0 || BlockSize <= 0 || Blocks > device::activeBlocks(Attributes, BlockSize, 0))
      return cudaErrorInvalidValue;
    return give(SharedSize, device::availableDynamicShared(Attributes, Blocks));
  });
}

cudaError_t __wasteSuggestBlockSize(int *MinGridSize, int *BlockSize, const void *HostStub,
                                    size_t (*SharedSizeFor)(void *, int), void *Context,
                                    int SizeLimit, unsigned Flags) {
  return callOnKernel(HostStub, [&](const module::Function &Kernel) {
    if (!MinGridSize || !BlockSize || !hasOnly(Flags, cudaOccupancyDisableCachingOverride))
      return cudaErrorInvalidValue;
    const device::Suggestion Best =
        device::suggestBlockSize(Kernel.attributesForOccupancy(), SizeLimit,
                                 [&](int Size) { return SharedSizeFor(Context, Size); });
    *MinGridSize = Best.GridSize;
    *BlockSize = Best.BlockSize;
    return cudaSuccess;
  });
}

cudaError_t api::occupancyMaxPotentialClusterSize(int *Size, const void *HostStub,
                                                  const cudaLaunchConfig_t *Config) {
  return callOnKernel(HostStub, [&](const module::Function &Kernel) {
    return readLaunchConfig(Config) ? give(Size, device::largestCluster(Kernel.attributes()))
                                    : cudaErrorInvalidValue;
  });
}

cudaError_t api::occupancyMaxActiveClusters(int *Clusters, const void *HostStub,
                                            const cudaLaunchConfig_t *Config) {
  return callOnKernel(HostStub, [&](const module::Function &Kernel) {
    std::optional<LaunchRequest> Request = readLaunchConfig(Config);
    if (!Request)
      return cudaErrorInvalidValue;
    module::LaunchShape &Shape = Request->Shape;
    const cudaFuncAttributes Attributes = Kernel.attributesForOccupancy();
    if (const auto Flaw = module::completeShape(Attributes, Shape))
      return Flaw->Error;
    const auto Threads = static_cast<int>(Shape.Block.X * Shape.Block.Y * Shape.Block.Z);
    const int Blocks = device::properties().multiProcessorCount *
                       device::activeBlocks(Attributes, Threads, Shape.DynamicSharedSize);
    const unsigned PerCluster = std::max(1U, Shape.Cluster.X * Shape.Cluster.Y * Shape.Cluster.Z);
    // However few multiprocessors the device claims, any valid cluster can run.
    return give(Clusters, static_cast<int>(std::max(1U, Blocks / PerCluster)));
  });
}
