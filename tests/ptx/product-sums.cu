// By default a sum has the same bits with every vector unit and engine, and keeps denormals though
// the CPU's dot products do not. Lanes that come to a product apart wait for each other.
// RUN: %wastecc -std=c++17 -arch=sm_90 %s -o %t && %t > %t.out && FileCheck %s < %t.out
// RUN: %waste --engine=scalar %t | diff - %t.out
// RUN: %waste --cpu=x86-64-v3 %t | diff - %t.out
// RUN: %waste --cpu=x86-64 %t | diff - %t.out
#include <cstdio>
#include <cstring>

struct Lane {
  unsigned d[4], a[4], b[2];
};

#define KERNEL(name, form)                                                                         \
  __device__ void name(Lane &own) {                                                                \
    asm volatile("mma.sync.aligned." form " {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};" \
                 : "+r"(own.d[0]), "+r"(own.d[1]), "+r"(own.d[2]), "+r"(own.d[3])                  \
                 : "r"(own.a[0]), "r"(own.a[1]), "r"(own.a[2]), "r"(own.a[3]), "r"(own.b[0]),      \
                   "r"(own.b[1]));                                                                 \
  }
KERNEL(halves, "m16n8k16.row.col.f32.f16.f16.f32")
KERNEL(bfloats, "m16n8k16.row.col.f32.bf16.bf16.f32")
KERNEL(tinyFloats, "m16n8k32.row.col.f32.e4m3.e5m2.f32")
KERNEL(bytes, "m16n8k32.row.col.satfinite.s32.s8.s8.s32")
KERNEL(mixedBytes, "m16n8k32.row.col.s32.u8.s8.s32")

template <void multiply(Lane &)> __global__ void together(Lane *lanes) {
  multiply(lanes[threadIdx.x]);
}

// Lane 0 waits for lane 1, so the warp parts before the product.
template <void multiply(Lane &)> __global__ void apart(Lane *lanes) {
  __shared__ volatile int flag;
  flag = 0;
  __syncwarp();
  if (threadIdx.x != 1)
    while (!flag) {
    }
  __nanosleep(1);
  if (threadIdx.x == 1)
    flag = 1;
  multiply(lanes[threadIdx.x]);
}

Lane *lanes;

// Factors and sums are random in the bits of their masks, and have those of their bases.
template <void multiply(Lane &)>
void test(const char *label, unsigned mask, unsigned base, unsigned sumMask, unsigned sumBase) {
  printf("%s:", label);
  unsigned hashes[2] = {};
  for (unsigned &hash : hashes) {
    unsigned state = 1;
    auto draw = [&] { return state = state * 1664525 + 1013904223, state ^ state >> 13; };
    for (int lane = 0; lane < 32; ++lane) {
      for (unsigned &word : lanes[lane].d)
        word = (draw() & sumMask) | sumBase;
      for (int i = 0; i < 6; ++i)
        (i < 4 ? lanes[lane].a[i] : lanes[lane].b[i - 4]) = (draw() & mask) | base;
    }
    (&hash == hashes ? together<multiply> : apart<multiply>)<<<1, 32>>>(lanes);
    cudaDeviceSynchronize();
    for (int i = 0; i < 128; ++i)
      hash = hash * 31 + lanes[i / 4].d[i % 4];
  }
  printf(" first %08x, all %08x, %s\n", lanes[0].d[0], hashes[0],
         hashes[0] == hashes[1] ? "same apart" : "differs apart");
}

int main() {
  cudaMallocManaged(&lanes, 32 * sizeof *lanes);
  // CHECK-COUNT-5: same apart
  test<halves>("f16", 0x8fff8fff, 0x30003000, 0x81ffffff, 0x3c000000);
  test<bfloats>("bf16", 0x83ff83ff, 0x3c003c00, 0x81ffffff, 0x3c000000);
  test<tinyFloats>("fp8", 0xbfbfbfbf, 0, 0x81ffffff, 0x3c000000);
  test<bytes>("s8", ~0u, 0, 0xffff, 0x7fff0000);
  test<mixedBytes>("u8 by s8", ~0u, 0, ~0u, 0);
  // 16 products of 2^-70 by itself make 2^-136.
  // CHECK: denormal products: first 00002000, {{.*}} same apart
  test<bfloats>("denormal products", 0, 0x1c801c80, 0, 0);
  // CHECK: denormal sums: first 00000005, {{.*}} same apart
  test<bfloats>("denormal sums", 0, 0, 0, 5);
  cudaFree(lanes);
}
