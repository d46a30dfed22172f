// Each wait of a deadlock is shown with the calls that lead to it.
// RUN: %wastecc %s -o %t
// RUN: not %waste --check=sync %t 2>&1 | FileCheck %s

__device__ volatile int Flags[2];

__device__ void await(int Which) {
  while (!Flags[Which]) {
  }
}

// CHECK: :[[@LINE-4]]:{{.*}} error: deadlock in kernel 'cross'
__global__ void cross() {
  if (threadIdx.x < 32) {
    // CHECK: :[[@LINE+2]]:{{.*}} note: called from here
    // CHECK-NEXT: note: 32 threads wait for a change at offset 0
    await(0);
    Flags[1] = 1;
  } else {
    // CHECK-NEXT: note: 32 threads wait for a change at offset 4
    // CHECK-NEXT: :[[@LINE+1]]:{{.*}} note: called from here
    await(1);
    Flags[0] = 1;
  }
}

int main() {
  cross<<<1, 64>>>();
  return cudaDeviceSynchronize();
}
