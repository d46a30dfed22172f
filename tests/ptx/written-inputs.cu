// As under nvcc, what a statement writes to an input is seen by the statements that follow it. One
// with no text passes its operands through.
// RUN: %wastecc %s -o %t && %t | FileCheck %s
// CHECK: 40 41 3.5
#include <cstdio>

// Only code that is generated must name operands that exist.
template <class T> __device__ void neverUsed(T x) { asm("mov.b32 %0, %2;" : "=r"(x) : "r"(x)); }

__global__ void kernel(unsigned given, float real) {
  const unsigned long long wide = 0;
  unsigned long long first, second;
  asm volatile("cvt.u64.u32 %0, %1;" ::"l"(wide), "r"(given));
  asm volatile("mov.b64 %0, %1;" : "=l"(first) : "l"(wide));
  asm volatile("add.u64 %0, %1, 1;" : "=l"(second) : "l"(wide));
  asm volatile("" : "+f"(real), "+l"(first)::"memory");
  printf("%llu %llu %g\n", first, second, real);
}

int main() {
  kernel<<<1, 1>>>(40, 3.5f);
  cudaDeviceSynchronize();
}
