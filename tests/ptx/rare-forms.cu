// Forms of operands and instructions that no compiler writes, and ptxas takes.
// RUN: %wastecc %s -o %t && not %t 2>&1 | FileCheck %s
#include <cstdio>

__global__ void forms(int *data, int index) {
  int x, y, z, w;
  asm("{ .shared .b32 a[4]; st.shared.b32 a[%1 + 1], 7; ld.shared.b32 %0, [a + 12]; }" : "=r"(x) : "r"(index));
  // CHECK: element 7
  printf("element %d\n", x);
  asm("mov.v4.u32 {%0, %1, %2, %3}, %%ntid;" : "=r"(x), "=r"(y), "=r"(z), "=r"(w));
  // CHECK: block 1 1 1 0
  printf("block %d %d %d %d\n", x, y, z, w);
  asm("{ .reg .v2 .b16 v; mov.b32 v, 0x10002; add.s16 v.y, v.y, 4; mov.b32 %0, v; }" : "=r"(x));
  // CHECK: vector 50002
  printf("vector %x\n", x);
  asm("cvt.pack.sat.s2.s32.b32 %0, 9, -9, 1;" : "=r"(x));
  asm("vadd.s32.s32.s32 %0, %1, %1, %1;" : "=r"(y) : "r"(index));
  asm("mov.u32 %0, %%pm3;" : "=r"(z));
  // CHECK: packed 16, sum 4, counter 0
  printf("packed %x, sum %d, counter %d\n", x, y, z);
  asm volatile("multimem.st.relaxed.gpu.global.b32 [%0], 5; multimem.red.relaxed.gpu.add.u32 [%0], 7;" ::"l"(data) : "memory");
  asm volatile("ld.global.u32 %0, [%1].unified;" : "=r"(x) : "l"(data) : "memory");
  // CHECK: multicast 12
  printf("multicast %d\n", x);
}

__global__ void gather(int *data) {
  // CHECK: rare-forms.cu:[[@LINE+1]]:{{.*}} by 'multimem.ld_reduce' of memory that is not multicast
  asm volatile("multimem.ld_reduce.relaxed.gpu.add.u32 %0, [%1];" : "=r"(*data) : "l"(data));
}

int main() {
  int *data;
  cudaMalloc(&data, sizeof(int));
  forms<<<1, 1>>>(data, 2);
  cudaDeviceSynchronize();
  fflush(stdout);
  gather<<<1, 1>>>(data);
  // CHECK: cudaErrorIllegalAddress
  puts(cudaGetErrorName(cudaDeviceSynchronize()));
}
