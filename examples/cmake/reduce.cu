#include "reduce.cuh"

static __device__ int warpSum(int value) {
  for (int distance = warpSize / 2; distance > 0; distance /= 2)
    value += __shfl_down_sync(0xffffffff, value, distance);
  return value;
}

__device__ int blockSum(int value) {
  __shared__ int partial[32];
  value = warpSum(value);
  if (threadIdx.x % warpSize == 0)
    partial[threadIdx.x / warpSize] = value;
  __syncthreads();
  return warpSum(threadIdx.x < blockDim.x / warpSize ? partial[threadIdx.x] : 0);
}
