// Lanes that poll earlier blocks and then vote stay vectorized. Those that may wait for a lane of
// their own warp do not.
// RUN: %wastecc --remarks %s -o %t 2>&1 | FileCheck %s
// RUN: %t

// CHECK-DAG: kernel 'look_back' runs on vectorized warps
__global__ void look_back(volatile int *sums) {
  int sum = 0;
  if (blockIdx.x > 0) {
    do
      sum = sums[(blockIdx.x - 1) * 32 + threadIdx.x];
    while (sum == 0);
    sum += __ballot_sync(~0u, threadIdx.x == 0);
  }
  sums[blockIdx.x * 32 + threadIdx.x] = sum + 1;
}

// CHECK-DAG: kernel 'hand_over' runs on a scalar fiber a thread
__global__ void hand_over(volatile int *flag) {
  if (threadIdx.x < 16) {
    flag[0] = -1;
    while (flag[1] != -1) {
    }
    __syncwarp(0xffff);
  } else {
    flag[1] = -1;
    while (flag[0] != -1) {
    }
    __syncwarp(0xffff0000);
  }
}

int main() {
  int *sums;
  cudaMallocManaged(&sums, 64 * 32 * sizeof(int));
  cudaMemset(sums, 0, 64 * 32 * sizeof(int));
  look_back<<<64, 32>>>(sums);
  hand_over<<<1, 32>>>(sums);
  return cudaDeviceSynchronize() || sums[64 * 32 - 1] != 127;
}
