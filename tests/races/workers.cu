// The reports are the same, to the letter, on any number of workers.
// RUN: %wastecc %s -o %t
// RUN: not %waste --check=all --workers=1 %t 2> %t.one
// RUN: not %waste --check=all --workers=4 %t 2> %t.four
// RUN: diff %t.one %t.four
// RUN: FileCheck %s --implicit-check-not=error: < %t.four
#include <cooperative_groups.h>

__device__ int Data[4096];

// The first block to have each fault is also by far the slowest.
__global__ void faults_everywhere(int turns) {
  __shared__ int tile[64];
  int sum = 0;
  for (int turn = 0; blockIdx.x == 1 && turn < turns; ++turn)
    sum = sum * 3 + turn;
  tile[threadIdx.x] = sum;
  if (blockIdx.x == 0)
    return;
  // CHECK: :[[@LINE+3]]:{{.*}} error: data race in shared 'tile'
  // CHECK: of block (1,0,0)
  // CHECK: :[[@LINE+2]]:{{.*}} error: data race {{.*}} 'Data'
  sum = tile[threadIdx.x ^ 1];
  Data[blockIdx.x / 2 * 64 + threadIdx.x] = sum + blockIdx.x;
  // CHECK: write by thread (0,0,0) of block (3,0,0)
  // CHECK: note: write by thread (0,0,0) of block (2,0,0)
}

__global__ void between_grid_barriers() {
  for (int turn = 0; turn < 4; ++turn) {
    Data[(blockIdx.x + turn) % 8] = turn;
    // CHECK: :[[@LINE+2]]:{{.*}} error: data race at offset 12 {{.*}} 'between_grid_barriers'
    if (turn == 2 && blockIdx.x == 5)
      Data[8] = Data[3];
    cooperative_groups::this_grid().sync();
  }
}

// So many reads that the log keeps only what is new, which the last write is.
__global__ void long_log(int turns) {
  int sum = 0;
  for (int turn = 0; turn < turns; ++turn)
    sum += Data[(threadIdx.x * 2 + turn * 129) % 2048];
  Data[2048 + blockIdx.x * 32 + threadIdx.x] = sum;
  if (blockIdx.x == 63 && threadIdx.x == 0)
    Data[2048] = -1;
}

int main(int count, char **) {
  if (count > 1) {
    long_log<<<64, 32>>>(20000);
    return cudaDeviceSynchronize();
  }
  faults_everywhere<<<64, 64>>>(3000000);
  cudaLaunchCooperativeKernel((void *)between_grid_barriers, 8, 1, nullptr);
  return cudaDeviceSynchronize();
}
// RUN: not %waste --check=race %t long 2>&1 | FileCheck %s --check-prefix=LONG --implicit-check-not=error:
// LONG: error: data race at offset 8192 {{.*}} 'long_log'
