// The checks stop watching reads that cannot race. None of these faults may slip through that.
// RUN: %wastecc %s -o %t
// RUN: not %waste --check=all %t 2>&1 | FileCheck %s --implicit-check-not=error:
#include <initializer_list>

__global__ void same_array_twice(const int *in, int *out) {
  int sum = 0;
  for (int i = 0; i < 64; ++i)
    sum += in[i];
  // CHECK: :[[@LINE+2]]:{{.*}} error: data race {{.*}} 'same_array_twice'
  if (blockIdx.x == 3 && threadIdx.x == 63)
    out[0] = sum;
}

__global__ void written_in_the_next_turn(int *out, int turns) {
  __shared__ int tile[64];
  int sum = 0;
  for (int turn = 0; turn < turns; ++turn) {
    // CHECK: :[[@LINE+1]]:{{.*}} error: data race in shared 'tile'
    tile[threadIdx.x] = 0;
    __syncthreads();
    for (int i = 32; i < 64; ++i)
      sum += threadIdx.x < 32 ? tile[i] : 0;
  }
  out[threadIdx.x] = sum;
}

__global__ void last_block_fills_less(int *out) {
  __shared__ int tile[64];
  if (blockIdx.x < 3 || threadIdx.x < 63)
    tile[threadIdx.x] = 1;
  __syncthreads();
  int sum = 0;
  for (int i = 0; i < 64; ++i)
    // CHECK: :[[@LINE+1]]:{{.*}} error: read of memory that nothing has written, in shared
    sum += tile[i];
  out[blockIdx.x * 64 + threadIdx.x] = sum;
}

__global__ void strays_at_last(const int *in, long far, int *out) {
  int sum = 0;
  for (int i = 0; i < 64; ++i)
    // CHECK: :[[@LINE+1]]:{{.*}} error: access {{.*}} through a pointer into another allocation
    sum += in[i == 63 && threadIdx.x == 5 ? far : i];
  out[threadIdx.x] = sum;
}

int main() {
  int *a, *b, *c;
  for (int **array : {&a, &b, &c}) {
    cudaMalloc(array, 1024);
    cudaMemset(*array, 0, 1024);
  }
  same_array_twice<<<4, 64>>>(a, a + 63);
  written_in_the_next_turn<<<1, 64>>>(a, 2);
  last_block_fills_less<<<4, 64>>>(a);
  strays_at_last<<<1, 32>>>(a, c - a, b);
  cudaDeviceSynchronize();
  return cudaDeviceReset();
}
