// Whether `asm` is PTX follows from the side that reaches it, however it is spelled.
// RUN: %wastecc %s --run -o %t | FileCheck %s
#include <cstdio>

// A dot after a name, and only constraints that PTX has too.
long on_host(long x) {
  asm("jmp 1f; .Lone.two%=: 1: add{l} {%k1, %k0|%k0, %k1}; add %" "%rdx, %0" : "+r"(x) : "d"(20L));
  return x;
}

__host__ __device__ long on_either(long x) {
#ifdef __CUDA_ARCH__
  asm("add.s64 %0, %0, 1;" : "+l"(x));
#else
  asm("add $2, %0" : "+r"(x));
#endif
  return x;
}

__device__ float rounded(float x) {
  static constexpr char mode[] = ".rz";
  asm("add%1.f32 %0, %0, %0;" : "+f"(x) : "C"(mode));
  return x;
}

#define DOT "."

__global__ void kernel(int x, double real) {
  // The first statement has no dotted instruction.
  asm volatile("{ .reg .b32 %r1, %r01, %r7; .reg .pred %p0;" :: "h"(short(0)), "r"(x));
  asm volatile("mov" DOT "b32 %r1, %1; add.s32 %r01, %r1, %r1; mov.b32 %r7, %" "laneid;"
               "setp.eq.s32 %p0, %r7, 0; selp.b32 %0, %r01, 0, %p0; }" : "=" "r"(x) : "r"(x));
  double sum, product;
  asm("add.f64 %0, %2, %2; mul.f64 %1, %2, %2;" : "=d"(sum), "=d"(product) : "d"(real));
  // CHECK: device 8 6 9 11 3
  printf("device %d %g %g %ld %g\n", x, sum, product, on_either(10), rounded(1.5f));
}

int main() {
  kernel<<<1, 1>>>(4, 3);
  cudaDeviceSynchronize();
  // CHECK: host 41 12
  printf("host %ld %ld\n", on_host(1), on_either(10));
}
