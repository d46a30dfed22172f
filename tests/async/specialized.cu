// Producers and consumers that meet only at mbarriers, within a warp, a block and a cluster.
// RUN: %wastecc -arch=sm_90 --remarks %s -o %t 2>&1 | FileCheck %s --check-prefix=REMARK
// RUN: for way in --engine=auto --engine=scalar --check=race,init,sync --seed=3; do \
// RUN:   timeout 120 %waste $way %t 2>&1 | FileCheck %s --implicit-check-not=error || exit; \
// RUN: done
// REMARK: kernel 'ring' runs on vectorized warps
// CHECK-COUNT-3: 0 wrong
#include "Inputs/async.h"

constexpr int Stages = 3, Steps = 40, Width = 64, Blocks = 8;

/// Each block fetches half of a stage for both.
__global__ void __cluster_dims__(2) ring(int *out, const int *in, int producer, int consumers) {
  __shared__ __align__(16) int stages[Stages][Width];
  __shared__ uint64_t full[Stages], empty[Stages];
  const int t = threadIdx.x, rank = blockIdx.x % 2;
  if (t < Stages)
    init(full + t, 1), init(empty + t, 2 * consumers);
  syncCluster();
  if (t == producer) {
    for (int step = 0; step < Steps; ++step) {
      const int stage = step % Stages, first = rank * Width / 2;
      wait(empty + stage, (step / Stages + 1) % 2);
      expect(full + stage, sizeof stages[0]);
      multicast(stages[stage] + first, in + step * Width + first, sizeof stages[0] / 2,
                full + stage, 0b11);
    }
  } else if (t < consumers) {
    int sum = 0;
    for (int step = 0; step < Steps; ++step) {
      const int stage = step % Stages;
      wait(full + stage, step / Stages % 2);
      sum += stages[stage][t] * (step + 1);
      arrive(inBlock(0, empty + stage));
      arrive(inBlock(1, empty + stage));
    }
    out[blockIdx.x * Width + t] = sum;
  }
  syncCluster();
}

void test(int threads, int producer, int consumers) {
  int *in = counting(Steps * Width), *out = counting(Blocks * Width), wrong = 0;
  ring<<<Blocks, threads>>>(out, in, producer, consumers);
  cudaDeviceSynchronize();
  for (int index = 0; index < Blocks * consumers; ++index) {
    int sum = 0;
    for (int step = 0; step < Steps; ++step)
      sum += in[step * Width + index % consumers] * (step + 1);
    wrong += out[index / consumers * Width + index % consumers] != sum;
  }
  printf("%d wrong\n", wrong);
}

int main() {
  test(160, 64, 64);
  test(32, 31, 16);
  test(64, 50, 48);
}
