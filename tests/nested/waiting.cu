// Before CUDA 12, a kernel could wait for its block's children and then use their results.

// RUN: %wastecc -rdc=true -arch=sm_35 %s -o %t
// RUN: %t | FileCheck %s
// RUN: %waste --engine=scalar %t | FileCheck %s
// RUN: %waste --check=all %t | FileCheck %s
// CHECK: 8 13

#include <cstdio>

__global__ void fibonacci(int first, int *results) {
  int n = first + blockIdx.x;
  if (n < 2) {
    results[blockIdx.x] = n;
    return;
  }
  int *parts = new int[2];
  fibonacci<<<2, 1>>>(n - 2, parts);
  cudaDeviceSynchronize();
  results[blockIdx.x] = parts[0] + parts[1];
  delete[] parts;
}

int main() {
  int results[2], *onDevice;
  cudaMalloc(&onDevice, sizeof results);
  fibonacci<<<2, 1>>>(6, onDevice);
  cudaMemcpy(results, onDevice, sizeof results, cudaMemcpyDeviceToHost);
  printf("%d %d\n", results[0], results[1]);
  return cudaFree(onDevice);
}
