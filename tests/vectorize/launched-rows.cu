// Code is made ahead for the blocks that the file launches, and for any other when it is needed.
// RUN: %wastecc %s -o %t && nm %t | grep -o '[a-z]*Pi\.rows[0-9]*$' | sort | FileCheck %s --check-prefix=MADE
// RUN: %t | FileCheck %s
// RUN: %waste --engine=fibers %t | FileCheck %s
// MADE:      changedPi.rows16
// MADE-NEXT: fixedPi.rows32
// MADE-NEXT: fixedPi.rows8
// MADE-NEXT: unknownPi.rows16
// MADE-NEXT: unknownPi.rows32
// MADE-NEXT: unknownPi.rows8
#include <cstdio>

#define KERNEL(name)                                                                               \
  __global__ void name(int *total) {                                                               \
    __syncthreads();                                                                               \
    atomicAdd(total, threadIdx.x * threadIdx.y);                                                   \
  }
KERNEL(fixed)
KERNEL(changed)
KERNEL(unknown)

__managed__ int totals[3];

int main(int argc, char **) {
  constexpr int Side = 8;
  fixed<<<1, dim3(Side, Side)>>>(totals);
  fixed<<<1, 100 * argc>>>(totals);

  dim3 block(16, 2);
  for (block.x = 8; block.x <= 32; block.x *= 2)
    changed<<<1, block>>>(totals + 1);

  unknown<<<1, dim3(16 * argc, 2)>>>(totals + 2);
  cudaDeviceSynchronize();
  // CHECK: 784 644 120
  printf("%d %d %d\n", totals[0], totals[1], totals[2]);
}
