// Barriers and warp functions that some threads go round.
// RUN: %wastecc %s -o %t
// RUN: not %waste --check=all %t 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:
// RUN: not %waste --check=all --engine=scalar %t 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:

__device__ int Data[64];

__global__ void within_a_warp() {
  if (threadIdx.x < 5)
    // CHECK: :[[@LINE+2]]:{{.*}} error: barrier that only some threads {{.*}} [barrier-divergence]
    // CHECK: :[[@LINE+2]]:{{.*}} note: that thread carries on here
    __syncthreads();
  Data[threadIdx.x] = 1;
}

__global__ void leaves_the_loop_early() {
  for (int Turn = 0; Turn <= threadIdx.x / 32; ++Turn)
    // CHECK: :[[@LINE+1]]:{{.*}} error: barrier that only some threads {{.*}} [barrier-divergence]
    __syncthreads();
  Data[threadIdx.x] = 2;
}

__global__ void returns_from_the_loop() {
  for (int Turn = 0; Turn < blockDim.x / 16; ++Turn) {
    if (threadIdx.x / 16 == Turn) {
      Data[threadIdx.x] = 3;
      return;
    }
    __syncthreads();
  }
}

__global__ void not_in_its_own_mask() {
  // CHECK: :[[@LINE+1]]:{{.*}} error: warp function whose mask 0xffff leaves out its caller, lane 16
  Data[threadIdx.x] = __ballot_sync(0xffff, 1);
}

int main() {
  within_a_warp<<<1, 32>>>();
  leaves_the_loop_early<<<1, 64>>>();
  returns_from_the_loop<<<1, 64>>>();
  not_in_its_own_mask<<<1, 32>>>();
  return cudaDeviceSynchronize();
}
