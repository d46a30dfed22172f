// The launches of ../launch.cu, replayed from a graph.
#include "../problems.h"
#include "cuda_host.h"

__global__ void increment(int *counters) { ++counters[blockIdx.x * blockDim.x + threadIdx.x]; }

int main() {
  using namespace bench;
  Launch p;
  DeviceArray<int> counters(p.n);
  cudaGraph_t graph;
  cudaGraphExec_t ready;
  check(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal));
  for (int i = 0; i < p.batch_size; ++i)
    increment<<<p.n / 64, 64, 0, cudaStreamPerThread>>>(counters.get());
  check(cudaStreamEndCapture(cudaStreamPerThread, &graph));
  check(cudaGraphInstantiate(&ready, graph));
  const auto replay = [&] {
    for (int batch = 0; batch < p.batches; ++batch) {
      check(cudaGraphLaunch(ready, cudaStreamPerThread));
      synchronize();
    }
  };
  const double ms = best_ms([&] { counters.upload(p.counters); }, replay);
  report("graph", ms, counters.download());
}
