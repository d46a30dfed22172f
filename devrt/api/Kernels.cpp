// Entry points that launch, describe and tune kernels.
#include "devrt/api/Handles.h"

#include "devrt/device/Occupancy.h"
#include "devrt/module/Registry.h"
#include "devrt/report/HostFinding.h"
#include "headers/waste/runtime/occupancy.h"

#include <array>
#include <utility>

using namespace waste;
using namespace waste::api;

namespace {

struct CallConfiguration {
  module::LaunchShape Shape;
  cudaStream_t Stream;
};

/// A launch's arguments may launch kernels themselves, hence a stack. It is a ring, since an
/// argument that throws leaves an entry that nothing pops.
struct ConfigurationStack {
  std::array<CallConfiguration, 16> Entries;
  size_t Depth;
  report::CallSite PoppedCaller; ///< For the launch that follows the pop.
};
thread_local ConfigurationStack Pushed;

waste::abi::Dim3 fromApi(dim3 Size) { return {Size.x, Size.y, Size.z}; }
dim3 toApi(waste::abi::Dim3 Size) { return {Size.X, Size.Y, Size.Z}; }

template <class Action> cudaError_t callOnKernel(const void *HostStub, Action Body) {
  return callOnDevice([&] {
    module::Function *Kernel = nullptr;
    const cudaError_t Error = module::findFunction(HostStub, Kernel);
    return Error != cudaSuccess ? Error : Body(*Kernel);
  });
}

cudaError_t refuseLaunch(cudaError_t Error, const std::string &Why) {
  report::submitFromHost(report::Kind::BadLaunch, "a kernel is not launched: " + Why);
  return Error;
}

} // namespace

unsigned __cudaPushCallConfiguration(dim3 Grid, dim3 Block, size_t SharedSize,
                                     cudaStream_t Stream) {
  ConfigurationStack &Stack = Pushed;
  Stack.Entries[Stack.Depth++ % Stack.Entries.size()] = {
      {.Grid = fromApi(Grid), .Block = fromApi(Block), .DynamicSharedSize = SharedSize,
 .Caller = report::CallSite::returningTo(__builtin_return_address(0))}, Stream};
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3 *Grid, dim3 *Block, size_t *SharedSize, void *Stream) {
  ConfigurationStack &Stack = Pushed;
  if (Stack.Depth == 0)
    return remember(refuseLaunch(cudaErrorMissingConfiguration, "it is called without <<<...>>>"));
  const CallConfiguration &Top = Stack.Entries[--Stack.Depth % Stack.Entries.size()];
  *Grid = toApi(Top.Shape.Grid);
  *Block = toApi(Top.Shape.Block);
  *SharedSize = Top.Shape.DynamicSharedSize;
  *static_cast<cudaStream_t *>(Stream) = Top.Stream;
  Stack.PoppedCaller = Top.Shape.Caller;
  return cudaSuccess;
}

cudaError_t cudaLaunchKernel(const void *HostStub, dim3 Grid, dim3 Block, void **Arguments,
                             size_t SharedSize, cudaStream_t Stream) {
  const report::CallSite Caller = std::exchange(Pushed.PoppedCaller, {});
  return callOnDevice([&] {
    module::Function *Kernel = nullptr;
    if (const cudaError_t Error = module::findFunction(HostStub, Kernel))
      return refuseLaunch(Error, Error == cudaErrorMemoryAllocation
                                     ? "its variables do not fit in device memory"
                                     : "the program has no device code for it");
    const stream::StreamRef Target = findStream(Stream);
    if (!Target)
      return refuseLaunch(cudaErrorInvalidResourceHandle,
                          "its stream was destroyed or never created");
    return Kernel->launch({.Grid = fromApi(Grid), .Block = fromApi(Block), .DynamicSharedSize = SharedSize, .Caller = Caller}, Arguments, Target);
  });
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *Attributes, const void *HostStub) {
  return callOnKernel(HostStub, [&](const module::Function &Kernel) {
    return give(Attributes, Kernel.attributes());
  });
}

cudaError_t cudaFuncSetAttribute(const void *HostStub, cudaFuncAttribute Attribute, int Value) {
  return callOnKernel(
      HostStub, [&](module::Function &Kernel) { return Kernel.setAttribute(Attribute, Value); });
}

// These two are preferences, which a device is free to ignore.

cudaError_t cudaFuncSetCacheConfig(const void *HostStub, cudaFuncCache Config) {
  return callOnKernel(HostStub, [&](const module::Function &) {
    return require(isAtMost(Config, cudaFuncCachePreferEqual));
  });
}

cudaError_t cudaFuncSetSharedMemConfig(const void *HostStub, cudaSharedMemConfig Config) {
  return callOnKernel(HostStub, [&](const module::Function &) {
    return require(isAtMost(Config, cudaSharedMemBankSizeEightByte));
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *Blocks, const void *HostStub,
                                                          int BlockSize, size_t SharedSize) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(Blocks, HostStub, BlockSize,
                                                                SharedSize, cudaOccupancyDefault);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *Blocks,
                                                                   const void *HostStub,
                                                                   int BlockSize, size_t SharedSize,
                                                                   unsigned Flags) {
  return callOnKernel(HostStub, [&](const module::Function &Kernel) {
    if (BlockSize <= 0 || !hasOnly(Flags, cudaOccupancyDisableCachingOverride))
      return cudaErrorInvalidValue;
    return give(Blocks, device::activeBlocks(Kernel.attributes(), BlockSize, SharedSize));
  });
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t *SharedSize, const void *HostStub,
                                                      int Blocks, int BlockSize) {
  return callOnKernel(HostStub, [&](const module::Function &Kernel) {
    const cudaFuncAttributes Attributes = Kernel.attributes();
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
    const device::Suggestion Best = device::suggestBlockSize(
        Kernel.attributes(), SizeLimit, [&](int Size) { return SharedSizeFor(Context, Size); });
    *MinGridSize = Best.GridSize;
    *BlockSize = Best.BlockSize;
    return cudaSuccess;
  });
}
