// nvcc takes a macro that expands to a #pragma line.

// RUN: %wastecc -cuda %s -o - | FileCheck %s --check-prefix=TEXT
// TEXT: #pragma unroll 4
// RUN: %wastecc %s -o %t && %t | FileCheck %s
// CHECK: sum 56

#include <cstdio>

#define UNROLL #pragma unroll
#define BY 4

__global__ void kernel(int n) {
  int sum = 0;
  UNROLL
  for (int i = 0; i < 2; i++) {
    UNROLL BY
    for (int j = 0; j < n; j++)
      sum += j;
  }
  printf("sum %d\n", sum);
}

int main() {
  kernel<<<1, 1>>>(8);
  return cudaDeviceSynchronize();
}
