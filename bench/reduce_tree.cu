// Sum of an array: a halving tree in shared memory, then one atomic per block.
#include "cuda_host.h"
#include "problems.h"

#define BLOCK 256

__global__ void reduce_tree(const int *values, int *total, int n) {
  __shared__ int partial[BLOCK];
  int tid = threadIdx.x;
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  partial[tid] = i < n ? values[i] : 0;
  __syncthreads();
  for (int stride = blockDim.x / 2; stride > 0; stride /= 2) {
    if (tid < stride)
      partial[tid] += partial[tid + stride];
    __syncthreads();
  }
  if (tid == 0)
    atomicAdd(total, partial[0]);
}

int main() {
  using namespace bench;
  Reduce p;
  DeviceArray<int> values(p.values), total(1);
  auto reset = [&] { total.upload({0}); };
  double ms = best_ms(reset, [&] {
    for (int pass = 0; pass < p.passes; ++pass)
      reduce_tree<<<ceil_div(p.n, BLOCK), BLOCK>>>(values.get(), total.get(), p.n);
    synchronize();
  });
  report("reduce_tree", ms, total.download());
}
