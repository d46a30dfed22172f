// Launch latency: the kernel does almost nothing.
#include "cuda_host.h"
#include "problems.h"

#define BLOCK 64

__global__ void increment(int *counters, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    ++counters[i];
}

int main() {
  using namespace bench;
  Launch p;
  DeviceArray<int> counters(p.n);
  auto reset = [&] { counters.upload(p.counters); };
  double ms = best_ms(reset, [&] {
    for (int batch = 0; batch < p.batches; ++batch) {
      for (int i = 0; i < p.batch_size; ++i)
        increment<<<ceil_div(p.n, BLOCK), BLOCK>>>(counters.get(), p.n);
      synchronize();
    }
  });
  report("launch", ms, counters.download());
}
