#include "cuda_host.h"
#include "random_walk.h"

__global__ void walk(int *distances) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, x = 0, y = 0;
  uint64_t state = i;
  for (int step = 0; step < bench::Walks::steps; ++step)
    take_step(state, x, y);
  distances[i] = x * x + y * y;
}

int main() {
  using namespace bench;
  DeviceArray<int> distances(Walks::n);
  double ms = best_ms([&] {
    walk<<<Walks::n / 128, 128>>>(distances.get());
    synchronize();
  });
  report("random_walk", ms, distances.download());
}
