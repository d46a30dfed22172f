#include "devrt/core/device/Occupancy.h"

#include "devrt/core/device/Properties.h"
#include "devrt/memory/Allocation.h"

#include <algorithm>

namespace waste::device {

constexpr size_t SharedAllocationUnit = 128;

static size_t sharedOfBlock(const cudaFuncAttributes &Kernel, size_t DynamicShared) {
  const size_t Bytes =
      Kernel.sharedSizeBytes + DynamicShared + properties().reservedSharedMemPerBlock;
  return memory::roundUp(std::max<size_t>(Bytes, 1), SharedAllocationUnit);
}

/// From capability 7.0, shared memory is carved out of the L1 cache in one of a few sizes: the
/// least that holds both the preferred share and one block.
static size_t carveoutFor(const cudaFuncAttributes &Kernel, size_t OneBlock) {
  const size_t Most = properties().sharedMemPerMultiprocessor;
  const int Capability = card().Capability;
  if (Kernel.preferredShmemCarveout == cudaSharedmemCarveoutDefault || Capability < 70)
    return Most;
  const size_t Wanted = std::max(Most * Kernel.preferredShmemCarveout / 100, OneBlock);
  const size_t LeastKiB = Capability == 75 ? 32 : 0;
  for (const size_t KiB : {8, 16, 32, 64, 100, 132, 164, 196})
    if (KiB >= LeastKiB && KiB << 10 >= Wanted)
      return std::min(KiB << 10, Most);
  return Most;
}

int activeBlocks(const cudaFuncAttributes &Kernel, int BlockSize, size_t DynamicShared) {
  const cudaDeviceProp &Device = properties();
  if (BlockSize > Device.maxThreadsPerBlock ||
      DynamicShared > static_cast<size_t>(Kernel.maxDynamicSharedSizeBytes))
    return 0;
  const size_t Shared = sharedOfBlock(Kernel, DynamicShared);
  const size_t ByShared = carveoutFor(Kernel, Shared) / Shared;
  const size_t ByThreads =
      Device.maxThreadsPerMultiProcessor / memory::roundUp(BlockSize, Device.warpSize);
  return std::min(static_cast<int>(std::min(ByShared, ByThreads)),
                  Device.maxBlocksPerMultiProcessor);
}

size_t availableDynamicShared(const cudaFuncAttributes &Kernel, int Blocks) {
  // A single block gets a larger carveout if it needs one.
  const size_t OneBlock = sharedOfBlock(Kernel, Blocks == 1 ? Kernel.maxDynamicSharedSizeBytes : 0);
  const size_t Share =
      carveoutFor(Kernel, OneBlock) / Blocks / SharedAllocationUnit * SharedAllocationUnit;
  return std::min<size_t>(Share - std::min(Share, Kernel.sharedSizeBytes),
                          Kernel.maxDynamicSharedSizeBytes);
}

int largestCluster(const cudaFuncAttributes &Kernel) {
  constexpr int NonPortable = 16;
  return Kernel.nonPortableClusterSizeAllowed != 0 ? NonPortable : PortableClusterSize;
}

Suggestion suggestBlockSize(const cudaFuncAttributes &Kernel, int SizeLimit,
                            const std::function<size_t(int)> &DynamicSharedFor) {
  const cudaDeviceProp &Device = properties();
  const int Largest =
      SizeLimit > 0 ? std::min(SizeLimit, Kernel.maxThreadsPerBlock) : Kernel.maxThreadsPerBlock;
  Suggestion Best;
  // The largest size, then each smaller whole number of warps.
  for (int Size = Largest; Size > 0; Size = (Size - 1) / Device.warpSize * Device.warpSize) {
    const int GridSize =
        activeBlocks(Kernel, Size, DynamicSharedFor(Size)) * Device.multiProcessorCount;
    if (Size * GridSize > Best.BlockSize * Best.GridSize)
      Best = {Size, GridSize};
  }
  return Best;
}

} // namespace waste::device
