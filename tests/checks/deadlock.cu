// A barrier of the program's own, among more blocks than the device can hold.
// RUN: %wastecc %s -o %t
// RUN: not %waste --check=sync --workers=1 %t 2>&1 | FileCheck %s
// RUN: not %waste --check=sync --workers=3 %t 2>&1 | FileCheck %s

__device__ int Arrived;

__global__ void gather() {
  if (threadIdx.x == 0) {
    atomicAdd(&Arrived, 1);
    // CHECK: :[[@LINE+3]]:{{.*}} error: deadlock in kernel 'gather' [deadlock]
    // CHECK: note: 16 threads wait for a change at offset 0 of {{.*}} 'Arrived'
    // CHECK: note: some blocks cannot start until others end
    while (*(volatile int *)&Arrived < gridDim.x) {
    }
  }
}

int main() {
  gather<<<17, 1024>>>();
  return cudaDeviceSynchronize();
}
