// Before sm_70, CUB's scan hands a tile's status and sum over in one st.cg, which ld.cg polls for.
// REQUIRES: cccl
// RUN: %wastecc -arch=sm_60 %s -o %t
// RUN: %waste --check=race %t 2>&1 | count 0
#include <cub/device/device_scan.cuh>

int main() {
  constexpr int Count = 20000;
  int *Numbers;
  void *Room = nullptr;
  size_t Size = 0;
  cudaMalloc(&Numbers, Count * sizeof(int));
  cub::DeviceScan::InclusiveSum(Room, Size, Numbers, Numbers, Count);
  cudaMalloc(&Room, Size);
  cub::DeviceScan::InclusiveSum(Room, Size, Numbers, Numbers, Count);
  return cudaDeviceSynchronize();
}
