#include "reduce.cuh"

#include <cstdio>

__device__ int total;

__global__ void sumIndices() {
  int sum = blockSum(blockIdx.x * blockDim.x + threadIdx.x);
  if (threadIdx.x == 0)
    atomicAdd(&total, sum);
}

int main() {
  const int blocks = 16, threads = 256, count = blocks * threads;
  sumIndices<<<blocks, threads>>>();
  int sum = 0;
  cudaError_t status = cudaMemcpyFromSymbol(&sum, total, sizeof sum);
  std::printf("0 + ... + %d = %d (%s)\n", count - 1, sum, cudaGetErrorString(status));
  return sum == count * (count - 1) / 2 ? 0 : 1;
}
