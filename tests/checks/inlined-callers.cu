// A report leads from an inlined function out to the kernel's own line, in every engine.

// RUN: %wastecc %s -o %t
// RUN: not %t 2>&1 | FileCheck %s
// RUN: not %waste --engine=scalar %t 2>&1 | FileCheck %s
// RUN: not %waste --check=race %t race 2>&1 | FileCheck %s --check-prefix=RACE

__device__ void put(int *where) {
  // CHECK: inlined-callers.cu:[[#@LINE+2]]:{{.*}} [out-of-bounds]
  // RACE: inlined-callers.cu:[[#@LINE+1]]:{{.*}} [race]
  *where = threadIdx.x;
}

__device__ void putAt(int *array, int index) {
  // CHECK: inlined-callers.cu:[[#@LINE+2]]:3: note: called from here
  // RACE: inlined-callers.cu:[[#@LINE+1]]:3: note: called from here
  put(array + index);
}

__global__ void fill(int *array, int *other, int stride) {
  putAt(other, threadIdx.x);
  // CHECK-NEXT: inlined-callers.cu:[[#@LINE+2]]:3: note: called from here
  // RACE-NEXT: inlined-callers.cu:[[#@LINE+1]]:3: note: called from here
  putAt(array, threadIdx.x * stride);
}

int main(int count, char **) {
  int *array, *other;
  cudaMalloc(&array, 128);
  cudaMalloc(&other, 128);
  fill<<<1, 32>>>(array, other, count > 1 ? 0 : 2);
  cudaDeviceSynchronize();
}
