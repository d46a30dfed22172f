// The warp functions of GPUs before Volta act on the lanes that are active.
// RUN: %wastecc -arch=sm_60 %s -o %t
// RUN: %t | FileCheck %s
// RUN: %waste --engine=scalar %t | FileCheck %s
#include <cstdio>

__global__ void kernel() {
  int Lane = threadIdx.x;
  double Sum = Lane;
  for (int Distance = warpSize / 2; Distance > 0; Distance /= 2)
    Sum += __shfl_down(Sum, Distance);
  Sum = __shfl(Sum, 0);

  if (Lane % 4 != 1)
    return;
  unsigned Votes = __ballot(Lane > 8);
  int Every = __all(Lane % 2), Some = __any(Lane == 2);
  int Below = __shfl_up(Lane, 4), Across = __shfl_xor(Lane, 16);
  if (Lane == 5)
    printf("%g %x %d %d %d %d\n", Sum, Votes, Every, Some, Below, Across);
}

// CHECK: 496 22222200 1 0 1 21
int main() {
  kernel<<<1, 32>>>();
  return cudaDeviceSynchronize();
}
