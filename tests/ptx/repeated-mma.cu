// Many copies of a long statement are calls of one function, with the result of a few inlined ones.
// RUN: %wastecc -arch=sm_80 --compile-ahead %s -o %t && %t | FileCheck %s
// RUN: %waste --check=race,init,sync %t | FileCheck %s
// RUN: nm %t | grep -c 'waste_asm.warp' | FileCheck %s --check-prefix=FORMS
// FORMS: {{^[1-4]$}}
#include <cstdio>

template <int Count> __global__ void multiply(float *out, unsigned ones) {
  float sums[Count][4] = {};
#pragma unroll
  for (float(&d)[4] : sums)
    asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%4,%4,%4}, {%5,%5},"
        "{%0,%1,%2,%3};"
        : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
        : "r"(ones), "r"(threadIdx.x < 4 + (&d - sums) % 2 * 4 ? ones : 0));
  float total = 0;
#pragma unroll
  for (float(&d)[4] : sums)
    total += d[0] + d[1];
  out[threadIdx.x] = total / Count;
}

int main() {
  float *out;
  cudaMallocManaged(&out, 64 * sizeof *out);
  multiply<2><<<1, 32>>>(out, 0x3c003c00);
  multiply<48><<<1, 32>>>(out + 32, 0x3c003c00);
  cudaDeviceSynchronize();
  // CHECK: 24 0, 24 0
  printf("%g %g, %g %g\n", out[0], out[1], out[32], out[33]);
  cudaFree(out);
}
