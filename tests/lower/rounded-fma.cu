// With AVX-512, PTX's rounded `fma` is one instruction. It gives the bits of the intrinsics.
// RUN: rm -rf %t && mkdir %t && cd %t && %wastecc --keep %s -o run && ./run | FileCheck %s
// RUN: %waste --engine=scalar ./run | FileCheck %s && %waste --cpu=x86-64-v3 ./run | FileCheck %s
// RUN: %waste-opt --passes=code rounded-fma.device.ll | FileCheck %s --check-prefix=CODE
// CODE: @llvm.x86.avx512.vfmadd.ps.512({{.*}}, i32 9)
#include <cstdio>

__managed__ int differences;

__device__ float numberFor(unsigned seed) {
  const unsigned bits = seed * 2654435761u ^ seed * seed * 40503u;
  const unsigned kept[] = {~0u, 0x81ffffff, 0xff800000, 0x80000000};
  return __uint_as_float((bits & kept[seed % 7 % 4]) | (seed % 7 % 4 == 1) * 0x3e000000);
}

#define COMPARE(mode, intrinsic)                                                                   \
  asm("fma." mode ".f32 %0, %1, %2, %3;" : "=f"(result) : "f"(x), "f"(y), "f"(z));                 \
  atomicAdd(&differences, __float_as_uint(result) != __float_as_uint(intrinsic(x, y, z)))

__global__ void compare() {
  const unsigned t = blockIdx.x * blockDim.x + threadIdx.x;
  float x = numberFor(t), y = numberFor(t / 7 + 1), z = numberFor(t / 49 + 2), result;
  COMPARE("rm", __fmaf_rd);
  COMPARE("rp", __fmaf_ru);
  COMPARE("rz", __fmaf_rz);
}

int main() {
  compare<<<256, 256>>>();
  cudaDeviceSynchronize();
  // CHECK: {{^}}0 differ
  printf("%d differ\n", differences);
}
