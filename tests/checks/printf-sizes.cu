// A kernel's printf knows the sizes h, l and ll only.
// RUN: %wastecc %s -o %t
// RUN: %t 2>&1 | FileCheck %s --implicit-check-not=warning: -DLEVEL=warning
// RUN: not %waste --check=all %t 2>&1 | FileCheck %s --implicit-check-not=error: -DLEVEL=error

#include <cstdio>

__global__ void say(size_t Count) {
  printf("known %hd %ld %llu\n", 1, 2L, 3ULL);
  // CHECK: :[[@LINE+1]]:{{.*}} [[LEVEL]]: printf with '%5zu', which a GPU does not expand, in kernel 'say' [bad-argument]
  printf("count %5zu, then %d\n", Count, 7);
}

// CHECK: {{^}}known 1 2 3
// CHECK: {{^}}count %5zu, then 7
int main() {
  say<<<1, 1>>>(5);
  return cudaDeviceSynchronize();
}
