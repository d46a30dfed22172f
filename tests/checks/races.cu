// Races that the corpus of bugs lacks, each with both of its sides.
// RUN: %wastecc -arch=sm_90 %s -o %t
// RUN: not %waste --check=all %t 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:
// RUN: not %waste --check=all --engine=scalar %t 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:

__device__ int Data[256], Flag;
__device__ unsigned char Bytes[64];

__global__ void neighbouring_bytes() {
  Bytes[threadIdx.x] = 1;
  // CHECK: :[[@LINE+2]]:{{.*}} error: data race at offset {{.*}} 'Bytes' in kernel 'neighbouring_bytes' [race]
  // CHECK: :[[@LINE-2]]:{{.*}} note: write by thread
  Data[threadIdx.x] = threadIdx.x >= 3 ? Bytes[threadIdx.x - 3] : 0;
}

// The writer is also the last to read, so one reader in the shadow would not be enough.
__global__ void last_reader_writes() {
  int Seen = Data[0];
  // CHECK: :[[@LINE+3]]:{{.*}} error: data race {{.*}} [race]
  // CHECK: :[[@LINE-2]]:{{.*}} note: read by thread (0,0,0) of block (2,0,0)
  if (blockIdx.x == gridDim.x - 1)
    Data[0] = Seen + 1;
}

__global__ void atomic_meets_plain() {
  __shared__ int Count;
  if (threadIdx.x == 0)
    Count = 0;
  __syncthreads();
  atomicAdd(&Count, 1);
  // CHECK: :[[@LINE+2]]:{{.*}} error: data race in shared 'Count' {{.*}} [race]
  if (threadIdx.x == 63)
    Data[0] = Count;
}

__global__ void scope_too_narrow() {
  // CHECK: :[[@LINE+2]]:{{.*}} error: data race {{.*}} [race]
  // CHECK: note: an atomic operation of block scope is not atomic for other blocks
  atomicAdd_block(&Data[0], 1);
}

__global__ void fence_too_narrow() {
  if (blockIdx.x == 0) {
    Data[1] = 5;
    __threadfence_block();
    atomicExch(&Flag, 1);
  } else {
    while (atomicAdd(&Flag, 0) == 0) {
    }
    // CHECK: :[[@LINE+1]]:{{.*}} error: data race {{.*}} [race]
    Data[2] = Data[1];
  }
}

__global__ void other_half_of_the_warp() {
  __shared__ int Slots[32];
  Slots[threadIdx.x] = threadIdx.x;
  __syncwarp(threadIdx.x < 16 ? 0xffff : 0xffff0000);
  // CHECK: :[[@LINE+2]]:{{.*}} error: data race in shared 'Slots' {{.*}} [race]
  // CHECK: note: the lanes of a warp need not move in step
  Data[threadIdx.x] = Slots[threadIdx.x ^ 16];
}

__global__ void last_block_resets_the_counter() {
  __threadfence();
  if (atomicAdd(&Data[200], 1) == gridDim.x - 1)
    Data[200] = 0;
}

int main() {
  last_block_resets_the_counter<<<4, 1>>>();
  neighbouring_bytes<<<1, 32>>>();
  last_reader_writes<<<4, 1>>>();
  atomic_meets_plain<<<1, 64>>>();
  scope_too_narrow<<<2, 1>>>();
  fence_too_narrow<<<2, 1>>>();
  other_half_of_the_warp<<<1, 32>>>();
  return cudaDeviceSynchronize();
}
