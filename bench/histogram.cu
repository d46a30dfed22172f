// Byte histogram: a grid-stride loop, atomics on shared bins, then a merge into global bins.
#include "cuda_host.h"
#include "problems.h"

#define BLOCK 256
#define GRID 1000
#define BINS 256

__global__ void histogram(const unsigned char *bytes, int *counts, int n) {
  __shared__ int bins[BINS];
  for (int bin = threadIdx.x; bin < BINS; bin += blockDim.x)
    bins[bin] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    atomicAdd(&bins[bytes[i]], 1);
  __syncthreads();
  for (int bin = threadIdx.x; bin < BINS; bin += blockDim.x)
    atomicAdd(&counts[bin], bins[bin]);
}

int main() {
  using namespace bench;
  Histogram p;
  DeviceArray<unsigned char> bytes(p.bytes);
  DeviceArray<int> counts(p.bins);
  auto reset = [&] { counts.upload(Array<int>(p.bins)); };
  double ms = best_ms(reset, [&] {
    histogram<<<GRID, BLOCK>>>(bytes.get(), counts.get(), p.n);
    synchronize();
  });
  report("histogram", ms, counts.download());
}
