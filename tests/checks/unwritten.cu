// Memory stays unwritten through a copy, in the heap, and from one block to the next.
// RUN: %wastecc %s -o %t
// RUN: not %waste --check=all %t 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:
// RUN: not %waste --check=all --engine=scalar %t 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:

__device__ int Sink;

__global__ void reads_a_copy(const int *Copy) {
  Sink = Copy[0];
  // CHECK: :[[@LINE+1]]:{{.*}} error: read of memory that nothing has written, at offset 4 {{.*}} [uninitialized]
  Sink += Copy[1];
}

__global__ void counts_in_the_heap() {
  int *Count = new int;
  // CHECK: :[[@LINE+1]]:{{.*}} error: atomic update of memory that nothing has written, {{.*}} heap
  atomicAdd(Count, 1);
  delete Count;
}

__global__ void inherits_shared() {
  extern __shared__ int Slots[];
  if (blockIdx.x == 0)
    Slots[2] = 1;
  else
    // CHECK: :[[@LINE+1]]:{{.*}} error: read of {{.*}} dynamic shared memory at offset 8
    Sink = Slots[2];
}

int main() {
  int *Source, *Copy;
  cudaMalloc(&Source, 8);
  cudaMalloc(&Copy, 8);
  cudaMemset(Source, 0, 4);
  cudaMemset(Copy, 0, 8);
  cudaMemcpy(Copy, Source, 8, cudaMemcpyDeviceToDevice);
  reads_a_copy<<<1, 1>>>(Copy);
  counts_in_the_heap<<<1, 1>>>();
  inherits_shared<<<2, 1, 16>>>();
  cudaFree(Source);
  cudaFree(Copy);
  return cudaDeviceSynchronize();
}
