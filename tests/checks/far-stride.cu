// An index that lands in another allocation is a fault only to the widest check.
// RUN: %wastecc %s -o %t
// RUN: %t
// RUN: not %waste --check=all %t 2>&1 | FileCheck %s

__global__ void strays(int *First, long Index) {
  // CHECK: :[[@LINE+1]]:{{.*}} error: access at offset 0 {{.*}} through a pointer into another allocation
  First[Index] = 1;
}

int main() {
  int *First, *Second;
  cudaMalloc(&First, 64);
  cudaMalloc(&Second, 64);
  strays<<<1, 1>>>(First, Second - First);
  cudaFree(First);
  cudaFree(Second);
  return cudaDeviceSynchronize();
}
