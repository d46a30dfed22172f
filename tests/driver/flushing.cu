// -ftz=true applies to a file's own arithmetic, and to nothing else.
// RUN: %wastecc %s -arch=sm_80 -dc -o %t.flushes.o -ftz=true
// RUN: %wastecc %s -arch=sm_80 -dc -o %t.keeps.o -DOTHER_FILE
// RUN: %wastecc -arch=sm_80 %t.flushes.o %t.keeps.o -o %t && %t | FileCheck %s
// RUN: %wastecc -arch=sm_80 %t.keeps.o %t.flushes.o -o %t && %t | FileCheck %s
// RUN: %wastecc %s -arch=sm_80 -dc -o %t.flushes.o -use_fast_math -G
// RUN: %wastecc -arch=sm_80 %t.flushes.o %t.keeps.o -o %t && %t | FileCheck %s

#include <cstdio>
#include <cuda_bf16.h>

inline __device__ float quarter(float x) { return __fmul_rn(x, 0.5f) * 0.5f; }
__device__ float quarterInOtherFile(float x);

#ifdef OTHER_FILE
__device__ float quarterInOtherFile(float x) { return quarter(x); }
#else
__device__ void show(const char *name, float x) { printf("%s %08x\n", name, __float_as_uint(x)); }

__global__ void probe(float tiny) {
  // CHECK: own 00000000
  show("own", quarter(tiny));
  // CHECK: other file 00200000
  show("other file", quarterInOtherFile(tiny));
  // CHECK: own, of a denormal 00000000
  show("own, of a denormal", quarterInOtherFile(tiny) * 8);
  // CHECK: fma 00000000
  show("fma", __fmaf_rn(tiny, 0.25f, 0));
  // CHECK: ieee 00200000
  show("ieee", __fmaf_ieee_rn(tiny, 0.25f, 0));
  // CHECK: bfloat16 00200000
  show("bfloat16", __bfloat162float(__float2bfloat16(tiny) * __float2bfloat16(0.25f)));

  float product;
  // CHECK: mul 00200000
  asm("mul.f32 %0, %1, %2;" : "=f"(product) : "f"(tiny), "f"(0.25f));
  show("mul", product);
  // CHECK: mul.ftz 00000000
  asm("mul.ftz.f32 %0, %1, %2;" : "=f"(product) : "f"(tiny), "f"(0.25f));
  show("mul.ftz", product);
}

int main() {
  probe<<<1, 1>>>(0x1p-126f);
  return cudaDeviceSynchronize();
}
#endif
