// nvcc does not look into a template that only the device side sees, until it is instantiated.

// RUN: %wastecc %s -o %t && %t | FileCheck %s
// RUN: %wastecc -ptx %s -o %t.ptx
// CHECK: 8

// RUN: not %wastecc -c -DUSED %s -o %t.o 2>&1 | FileCheck %s --check-prefix=SEEN
// RUN: not %wastecc -c -DFOR_BOTH %s -o %t.o 2>&1 | FileCheck %s --check-prefix=SEEN
// SEEN: error: use of undeclared identifier 'misspelt'

#include <cstdio>

#if defined(__CUDA_ARCH__) || defined(FOR_BOTH)
template <int Factor> struct Scale {
  static __device__ int up(int x) { return x * Factor; }
  static __device__ int down(int x) { return x / misspelt; }
};
#endif

#ifdef __CUDA_ARCH__
template <class T> __device__ T unfinished(T x) { return x + ; }
#endif

__global__ void kernel(int x) {
#ifdef __CUDA_ARCH__
  printf("%d\n", Scale<2>::up(x));
#ifdef USED
  Scale<2>::down(x);
#endif
#endif
}

int main() {
  kernel<<<1, 1>>>(4);
  return cudaDeviceSynchronize();
}
