// A shared array that nothing reads takes no room.
// RUN: %wastecc %s -o %t && %t | FileCheck %s
// RUN: %waste --engine=scalar %t | FileCheck %s
// RUN: %waste --check=race,init,sync %t | FileCheck %s
#include <cstdio>

__global__ void swap() {
  __shared__ int unused[20000], written[20000], read[2];
  written[threadIdx.x] = written[7 + 2 * threadIdx.x] = 1;
  read[threadIdx.x] = threadIdx.x + 40;
  __syncthreads();
  if (threadIdx.x == 0)
    printf("got %d\n", read[1]);
}

int main() {
  // CHECK: got 41
  swap<<<1, 2>>>();
  return cudaDeviceSynchronize();
}
