// Writes of one value are a warning, which leaves the exit status alone.
// RUN: %wastecc %s -o %t
// RUN: %waste --check=race %t 2>&1 | FileCheck %s --implicit-check-not=error:

__device__ int Found;

__global__ void search() {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: unordered writes of the same value {{.*}} [race]
  Found = 1;
}

int main() {
  search<<<2, 64>>>();
  return cudaDeviceSynchronize();
}
