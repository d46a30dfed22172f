// Sum of an array: shuffles within each warp, then across the warps, then one atomic per block.
#include "cuda_host.h"
#include "problems.h"

#define BLOCK 256

__device__ int warp_sum(int value) {
  for (int delta = 16; delta > 0; delta /= 2)
    value += __shfl_down_sync(0xffffffff, value, delta);
  return value;
}

__global__ void reduce_shuffle(const int *values, int *total, int n) {
  __shared__ int warp_totals[BLOCK / 32];
  int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int sum = warp_sum(i < n ? values[i] : 0);
  if (lane == 0)
    warp_totals[warp] = sum;
  __syncthreads();
  if (warp == 0)
    sum = warp_sum(lane < BLOCK / 32 ? warp_totals[lane] : 0);
  if (threadIdx.x == 0)
    atomicAdd(total, sum);
}

int main() {
  using namespace bench;
  Reduce p;
  DeviceArray<int> values(p.values), total(1);
  auto reset = [&] { total.upload({0}); };
  double ms = best_ms(reset, [&] {
    for (int pass = 0; pass < p.passes; ++pass)
      reduce_shuffle<<<ceil_div(p.n, BLOCK), BLOCK>>>(values.get(), total.get(), p.n);
    synchronize();
  });
  report("reduce_shuffle", ms, total.download());
}
