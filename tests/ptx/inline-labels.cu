// A label of one `asm` statement is visible in the others of its function.
// RUN: %wastecc %s -o %t && %t | FileCheck %s
// RUN: %waste --engine=scalar %t | FileCheck %s
// RUN: %wastecc -G %s -o %t && %t | FileCheck %s
// CHECK:      0: 1000 1 0
// CHECK-NEXT: 1: 1061 1 2
// CHECK-NEXT: 2: 31 3 4
// CHECK-NEXT: 3: 21 6 6
#include <cstdio>

#define UNLESS_EQUAL(a, b) asm volatile("{ .reg .pred p; setp.eq.s32 p, %0, %1; @p bra SKIP;" ::"r"(a), "r"(b))
#define END asm volatile("SKIP: }")

__device__ int forward(int n) {
  int result = 0;
  UNLESS_EQUAL(n, 0);
  int share = 60 / n;
  result = share + 1;
  END;
  UNLESS_EQUAL(n / 2, 1);
  result += 1000;
  END;
  return result;
}

// The operands of both statements are current when the jump is taken.
__device__ int backward(int n, int *doubled) {
  int turn = 0, sum = 0;
  asm volatile("{ .reg .pred again; TOP: add.s32 %0, %0, 1;" : "+r"(turn));
  sum += turn;
  asm volatile("min.s32 %0, %1, %2; add.s32 %0, %0, %0; setp.lt.s32 again, %1, %2; @again bra TOP; }"
               : "=&r"(*doubled) : "r"(turn), "r"(n));
  return sum;
}

__global__ void kernel(int (*out)[3]) {
  int n = threadIdx.x;
  out[n][0] = forward(n);
  out[n][1] = backward(n, &out[n][2]);
}

int main() {
  int(*out)[3];
  cudaMallocManaged(&out, 4 * sizeof *out);
  kernel<<<1, 4>>>(out);
  cudaDeviceSynchronize();
  for (int n = 0; n < 4; ++n)
    printf("%d: %d %d %d\n", n, out[n][0], out[n][1], out[n][2]);
}
