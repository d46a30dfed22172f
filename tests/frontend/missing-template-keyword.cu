// nvcc takes a member template of a dependent type without the keyword `template`.

// RUN: %wastecc %s -o %t && %t | FileCheck %s
// CHECK: 12 20

#include <cstdio>

template <class T> struct Scale {
  template <int Factor> static __device__ T by(T value) { return Factor * value; }
};

template <class T, int Factor> __global__ void kernel(T value) {
  printf("%d %d\n", Scale<T>::by<3>(value), Scale<T>::by<Factor>(value));
}

int main() {
  kernel<int, 5><<<1, 1>>>(4);
  return cudaDeviceSynchronize();
}
