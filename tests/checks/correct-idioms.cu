// Ways to share memory that look like faults and are none.
// RUN: %wastecc %s -o %t
// RUN: %waste --check=all %t 2>&1 | count 0
// RUN: %waste --check=all --engine=scalar --seed=5 %t 2>&1 | count 0
#include <cooperative_groups.h>

__device__ int Data[256], Largest;
__device__ volatile int Ready;
__device__ unsigned char Bytes[64];

__global__ void own_bytes() { Bytes[threadIdx.x] += 1; }

__global__ void guess_then_swap() {
  int Old = Largest, Assumed;
  do {
    Assumed = Old;
    Old = atomicCAS(&Largest, Assumed, max(Assumed, (int)threadIdx.x));
  } while (Old != Assumed);
}

// All threads write and fence, and one of them raises a volatile flag.
__global__ void hand_over() {
  if (blockIdx.x == 1) {
    Data[threadIdx.x] = 1;
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0)
      Ready = 1;
    return;
  }
  while (threadIdx.x == 0 && !Ready) {
  }
  __syncthreads();
  Data[63 - threadIdx.x] += 1;
}

__global__ void across_the_grid() {
  Data[blockIdx.x * 64 + threadIdx.x] = 1;
  cooperative_groups::this_grid().sync();
  Data[(blockIdx.x + 1) % 4 * 64 + threadIdx.x] += 1;
}

// The last lanes read beyond the mask, and nothing comes of it.
__global__ void part_of_a_warp() {
  if (threadIdx.x >= 8)
    return;
  int Sum = threadIdx.x;
  for (int Distance = 4; Distance > 0; Distance /= 2)
    Sum += __shfl_down_sync(0xff, Sum, Distance);
  if (threadIdx.x == 0)
    Data[0] = Sum;
}

__global__ void works_then_returns() {
  if (threadIdx.x >= 40) {
    Data[threadIdx.x] = 0;
    return;
  }
  __syncthreads();
  Data[threadIdx.x] = 1;
}

int main() {
  own_bytes<<<1, 64>>>();
  guess_then_swap<<<2, 64>>>();
  hand_over<<<2, 64>>>();
  cudaLaunchCooperativeKernel((void *)across_the_grid, 4, 64, nullptr);
  part_of_a_warp<<<1, 32>>>();
  works_then_returns<<<1, 64>>>();
  return cudaDeviceSynchronize();
}
