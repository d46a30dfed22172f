// Under -deviceemu a kernel may call the host's functions, which see the host's variables.
// RUN: %wastecc -deviceemu %s -o %t 2>&1 | FileCheck %s --check-prefix=WARNING
// RUN: %t | FileCheck %s
// RUN: %wastecc -deviceemu -w -O2 -rdc=true %s -o %t 2>&1 | count 0
// RUN: %t | FileCheck %s
// RUN: not %wastecc -deviceemu -Werror cross-execution-space-call -c %s -o %t.o
// RUN: not %wastecc -c %s -o %t.o
#include <cstdio>

static int total;
static void add(int value) { total += value; }

__global__ void kernel() {
  // WARNING: :[[@LINE+1]]:3: warning: calling __host__ function 'add' from __global__ function 'kernel' works only in emulation
  add(threadIdx.x);
  if (threadIdx.x == 0)
    puts("from a kernel");
}

int main() {
  kernel<<<1, 5>>>();
  cudaDeviceSynchronize();
  // CHECK: from a kernel
  // CHECK: total 10
  printf("total %d\n", total);
}
