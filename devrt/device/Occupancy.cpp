#include "devrt/device/Occupancy.h"

#include "devrt/device/Properties.h"
#include "devrt/memory/Allocation.h"

#include <algorithm>

namespace waste::device {

constexpr size_t SharedAllocationUnit = 128;

int activeBlocks(const cudaFuncAttributes &Kernel, int BlockSize, size_t DynamicShared) {
  const cudaDeviceProp &Device = properties();
  if (BlockSize > Device.maxThreadsPerBlock ||
      DynamicShared > static_cast<size_t>(Kernel.maxDynamicSharedSizeBytes))
    return 0;
  const size_t Shared = Kernel.sharedSizeBytes + DynamicShared + Device.reservedSharedMemPerBlock;
  const size_t ByShared = Device.sharedMemPerMultiprocessor /
                          memory::roundUp(std::max<size_t>(Shared, 1), SharedAllocationUnit);
  const size_t ByThreads =
      Device.maxThreadsPerMultiProcessor / memory::roundUp(BlockSize, Device.warpSize);
  return std::min(static_cast<int>(std::min(ByShared, ByThreads)),
                  Device.maxBlocksPerMultiProcessor);
}

size_t availableDynamicShared(const cudaFuncAttributes &Kernel, int Blocks) {
  const size_t Share = properties().sharedMemPerMultiprocessor / Blocks / SharedAllocationUnit *
                       SharedAllocationUnit;
  return std::min<size_t>(Share - std::min(Share, Kernel.sharedSizeBytes),
                          Kernel.maxDynamicSharedSizeBytes);
}

int largestCluster(const cudaFuncAttributes &Kernel) {
  constexpr int Portable = 8, NonPortable = 16;
  return Kernel.nonPortableClusterSizeAllowed != 0 ? NonPortable : Portable;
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
