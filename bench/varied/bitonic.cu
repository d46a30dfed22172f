// Each block sorts a segment in shared memory, with a bitonic network.
#include "cuda_host.h"
#include "problems.h"

constexpr unsigned LENGTH = bench::Segments::length;

__global__ void sort_segments(unsigned *keys) {
  __shared__ unsigned held[LENGTH];
  unsigned t = threadIdx.x;
  held[t] = keys[blockIdx.x * LENGTH + t];
  __syncthreads();
  for (unsigned size = 2; size <= LENGTH; size *= 2)
    for (unsigned step = size / 2; step > 0; step /= 2) {
      unsigned other = t ^ step;
      if (other > t && (held[t] > held[other]) == ((t & size) == 0)) {
        unsigned mine = held[t];
        held[t] = held[other];
        held[other] = mine;
      }
      __syncthreads();
    }
  keys[blockIdx.x * LENGTH + t] = held[t];
}

int main() {
  using namespace bench;
  Segments p;
  DeviceArray<unsigned> keys(p.n);
  double ms = best_ms([&] { keys.upload(p.keys); },
                      [&] {
                        sort_segments<<<p.n / LENGTH, LENGTH>>>(keys.get());
                        synchronize();
                      });
  report("bitonic", ms, keys.download());
}
