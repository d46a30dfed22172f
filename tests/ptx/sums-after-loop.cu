// A sum that is read both in a loop and after it keeps its place.
// RUN: %wastecc -arch=sm_80 %s -o %t && %t | FileCheck %s
// CHECK: 51 34, 51 34
#include <cstdio>

__device__ void add16(int (&d)[4]) {
  asm("mma.sync.aligned.m16n8k16.row.col.s32.s8.s8.s32 {%0,%1,%2,%3}, {%4,%4}, {%4}, {%0,%1,%2,%3};"
      : "+r"(d[0]), "+r"(d[1]), "+r"(d[2]), "+r"(d[3])
      : "r"(0x01010101));
}

__global__ void kernel(int *out, int turns) {
  int d[4] = {}, total = 0, turn = 0;
  do {
    d[0] = d[1] = d[2] = d[3] = turn;
    add16(d);
    total += d[3];
  } while (++turn < turns);
  add16(d);
  out[2 * threadIdx.x] = total;
  out[2 * threadIdx.x + 1] = d[3];
}

int main() {
  int *out;
  cudaMallocManaged(&out, 64 * sizeof *out);
  kernel<<<1, 32>>>(out, 3);
  cudaDeviceSynchronize();
  printf("%d %d, %d %d\n", out[0], out[1], out[62], out[63]);
  cudaFree(out);
}
