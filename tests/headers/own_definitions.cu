// Programs for older GPUs and toolkits define what the device library has since gained. Their
// definitions are accepted and called, and short macro names do not disturb the headers.
// RUN: %wastecc -arch=sm_35 -DN=1 -DT=float -DX=2 -Dn=3 -Dk=4 -DReal=double %s -o %t
// RUN: %t | FileCheck %s
#include <cstdio>

int waste;

__device__ double atomicAdd(double *, double) { return 11; }
__device__ double __shfl_down(double, unsigned, int = 32) { return 12; }
__host__ __device__ int max(int, int) { return 13; }

// These stand in for the types that CUDA has no overload for, and lose where it has one.
template <class Type> __host__ __device__ Type min(Type, Type) { return 14; }
template <class Type> __device__ Type __ldg(const Type *Address) { return *Address; }

__global__ void kernel() {
  double Cell = 1;
  printf("%g %g %d\n", atomicAdd(&Cell, 1), __shfl_down(Cell, 1), max(1, 2));
  printf("%d %d %g\n", min('a', 'b'), min(1, 2), __ldg(&Cell));
}

// CHECK: 11 12 13
// CHECK-NEXT: 14 1 1
int main() {
  kernel<<<1, 1>>>();
  return cudaDeviceSynchronize();
}
