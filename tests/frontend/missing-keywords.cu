// nvcc takes a member of a dependent type without the keywords `template` and `typename`.

// RUN: %wastecc %s -o %t && %t | FileCheck %s
// CHECK: 12 20
// CHECK-NEXT: 2.5 5

#include <cstdio>

template <class T> struct Scale {
  using Type = T;
  template <int Factor> static __device__ T by(T value) { return Factor * value; }
};

template <class T, int Factor> __global__ void kernel(T value) {
  printf("%d %d\n", Scale<T>::by<3>(value), Scale<T>::by<Factor>(value));
}

template <class To, class From> __device__ To cast(From value) { return To(value); }

template <class T> __global__ void casts(double value) {
  Scale<T> scale;
  printf("%g %d\n", cast<double>(value),
         scale.template by<1>(cast<decltype(scale)::Type>(2.2 * value)));
}

int main() {
  kernel<int, 5><<<1, 1>>>(4);
  casts<int><<<1, 1>>>(2.5);
  return cudaDeviceSynchronize();
}
