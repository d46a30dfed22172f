// Stubs find their kernels when the sides number lambdas differently, or one macro makes several.
// RUN: %wastecc --extended-lambda %s -o %t && %t | FileCheck %s
// RUN: %wastecc --extended-lambda -rdc=true %s -o %t && %t | FileCheck %s
#include <cstdio>

template <class F> __global__ void show(F f) { printf("%d\n", f()); }

#define SHOW_TWO(first)                                                                            \
  show<<<1, 1>>>([] __device__ { return first; });                                                 \
  show<<<1, 1>>>([] __device__ { return first + 1; })

int main() {
#ifndef __CUDA_ARCH__
  [] {}();
#endif
  // CHECK:      10
  // CHECK-NEXT: 11
  // CHECK-NEXT: 20
  // CHECK-NEXT: 21
  SHOW_TWO(10);
  SHOW_TWO(20);
  cudaDeviceSynchronize();
}
