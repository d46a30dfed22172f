// A wait that never ends says what its mbarrier lacks.
// RUN: %wastecc -arch=sm_90 %s -o %t
// RUN: not timeout 120 %waste --check=sync %t 2>&1 | FileCheck %s
#include "Inputs/async.h"

__global__ void starved(const int *in) {
  __shared__ __align__(16) int tile[8];
  __shared__ uint64_t full;
  if (threadIdx.x == 0) {
    init(&full, 1);
    expect(&full, sizeof tile);
    load(tile, in, sizeof tile / 2, &full);
  }
  __syncthreads();
  // CHECK: deadlock.cu:[[@LINE+2]]:{{.*}} error: deadlock
  // CHECK: 96 threads wait on shared 'full', where the mbarrier's phase of parity 0 lacks 0 of 1 arrival, and 16 bytes
  wait(&full, 0);
}

int main() {
  starved<<<1, 96>>>(counting(8));
  cudaDeviceSynchronize();
}
