// The contexts of a device have their own default streams, and waiting for one leaves out the rest.
// RUN: %wastecc %s -lcuda -o %t && timeout 60 %t | FileCheck %s
// RUN: timeout 60 %waste --check=all %t | FileCheck %s
#include <cstdio>
#include <cuda.h>

__global__ void await(volatile int *flag, int *out) {
  while (!*flag) {
  }
  *out = *flag;
}
__global__ void set(volatile int *word, int value) { *word = value; }

int main() {
  int *flag, *out, *scratch;
  cudaHostAlloc(&flag, sizeof *flag, cudaHostAllocPortable | cudaHostAllocMapped);
  cudaMalloc(&out, sizeof *out);
  *flag = 0;
  await<<<1, 1>>>(flag, out);

  CUcontext other;
  cuCtxCreate(&other, nullptr, 0, 0);
  cudaMalloc(&scratch, sizeof *scratch);
  set<<<1, 1>>>(scratch, 1);
  // CHECK: cudaSuccess cudaSuccess
  printf("%s ", cudaGetErrorName(cudaDeviceSynchronize()));
  printf("%s\n", cudaGetErrorName(cudaFree(scratch)));
  cuCtxDestroy(other);

  cuCtxCreate(&other, nullptr, 0, 0);
  set<<<1, 1>>>(flag, 7);
  cuCtxDestroy(other);

  int seen = 0;
  cudaMemcpy(&seen, out, sizeof seen, cudaMemcpyDeviceToHost);
  // CHECK: 7
  printf("%d\n", seen);
  cudaFree(out);
  cudaFreeHost(flag);
}
