// What goes wrong in a launch from a kernel is reported at its line, and reaches the host.

// RUN: %wastecc -rdc=true %s -o %t && not %t 2>%t.log | FileCheck %s --check-prefix=OUT && FileCheck %s < %t.log

#include <cstdio>

__device__ int cells[4];

__global__ void store(int *target) { *target = 1; }
__global__ void later() { printf("ran after the fault\n"); }

__global__ void parent() {
  // CHECK: faults.cu:[[#@LINE+1]]:{{.*}} error: refused launch of 'store' in kernel 'parent' [bad-launch]
  store<<<0, 1>>>(cells);
  // CHECK: faults.cu:[[#@LINE+1]]:{{.*}} error: refused fill in kernel 'parent' [bad-copy]
  cudaMemsetAsync(cells, 0, sizeof cells + 1);
  // CHECK: faults.cu:[[#@LINE-8]]:{{.*}} error: {{.*}} in kernel 'store'
  store<<<1, 1>>>(nullptr);
  later<<<1, 1>>>();
}

int main() {
  parent<<<1, 1>>>();
  // OUT-NOT: ran after
  // OUT:     cudaErrorIllegalAddress
  puts(cudaGetErrorName(cudaDeviceSynchronize()));
}
