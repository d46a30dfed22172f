#include "devrt/core/device/Occupancy.h"

#include <gtest/gtest.h>

using namespace waste::device;

namespace {

cudaFuncAttributes kernelWith(size_t StaticShared, int MostThreads = 1024) {
  cudaFuncAttributes Kernel{};
  Kernel.sharedSizeBytes = StaticShared;
  Kernel.maxThreadsPerBlock = MostThreads;
  Kernel.maxDynamicSharedSizeBytes = static_cast<int>(49152 - StaticShared);
  Kernel.preferredShmemCarveout = cudaSharedmemCarveoutDefault;
  return Kernel;
}

TEST(Occupancy, IsLimitedByBlocksWarpsOrSharedMemory) {
  EXPECT_EQ(activeBlocks(kernelWith(0), 1, 0), 32);
  EXPECT_EQ(activeBlocks(kernelWith(0), 65, 0), 21);
  EXPECT_EQ(activeBlocks(kernelWith(4000), 32, 6000), 20);
  EXPECT_EQ(activeBlocks(kernelWith(4000), 32, 46000), 0);
  EXPECT_EQ(activeBlocks(kernelWith(0), 1025, 0), 0);
}

TEST(Occupancy, FollowsTheCarveoutAsAnH100Does) {
  cudaFuncAttributes Kernel = kernelWith(0);
  for (const auto &[Percent, Blocks, Share] :
       {std::tuple(0, 1, 2048U), {4, 3, 4096}, {28, 12, 16384}, {29, 20, 25600}, {50, 26, 33792}}) {
    Kernel.preferredShmemCarveout = Percent;
    EXPECT_EQ(activeBlocks(Kernel, 32, 4096), Blocks);
    EXPECT_GE(activeBlocks(Kernel, 32, 40000), 1);
    EXPECT_EQ(availableDynamicShared(Kernel, 4), Share);
  }
}

TEST(Occupancy, SuggestsTheLargestBlockThatFillsAMultiprocessor) {
  auto None = [](int) { return size_t{0}; };
  EXPECT_EQ(suggestBlockSize(kernelWith(0), 0, None).BlockSize, 1024);
  EXPECT_EQ(suggestBlockSize(kernelWith(0), 700, None).BlockSize, 512);
  EXPECT_EQ(suggestBlockSize(kernelWith(0, 256), 0, None).BlockSize, 256);
}

} // namespace
