// The race check finds a missing wait for a group's copy.
// RUN: %wastecc %s -o %t
// RUN: %waste --check=race %t wait
// RUN: not %waste --check=race %t 2>&1 | FileCheck %s

#include <cooperative_groups/memcpy_async.h>
namespace cg = cooperative_groups;

__global__ void mirror(int *Data, bool Waits) {
  __shared__ int Staged[64];
  cg::memcpy_async(cg::this_thread_block(), Staged, Data, sizeof Staged);
  if (Waits)
    cg::wait(cg::this_thread_block());
  // CHECK-DAG: error: read in shared 'Staged' {{.*}} which an asynchronous copy may still be writing
  // CHECK-DAG: missing_group_wait.cu:[[@LINE+1]]:
  Data[threadIdx.x] = Staged[63 - threadIdx.x];
}

int main(int Count, char **) {
  int *Data;
  cudaMalloc(&Data, 64 * sizeof(int));
  mirror<<<1, 64>>>(Data, Count > 1);
  return cudaDeviceSynchronize();
}
