#include "cuda_host.h"
#include "random_walk.h"

__global__ void walk(int *distances) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  distances[i] = distance_walked(i);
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
