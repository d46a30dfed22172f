// A seed shuffles blocks and warps, the same way each time.
// RUN: %wastecc %s -o %t
// RUN: %waste --workers=1 %t > %t.plain
// RUN: %waste --seed=1 %t > %t.first && %waste --seed=1 %t | diff %t.first -
// RUN: not diff %t.plain %t.first && %waste --seed=2 %t | not diff %t.first -
// RUN: sort %t.first | diff %t.plain -
// RUN: cut -d' ' -f1 %t.first | not sort -c
// RUN: grep '^0 ' %t.first | not sort -c
#include <cstdio>

__global__ void announce() {
  if (threadIdx.x % 32 == 0)
    printf("%d %d\n", blockIdx.x, threadIdx.x / 32);
}

int main() {
  announce<<<8, 256>>>();
  return cudaDeviceSynchronize();
}
