// Races that a shadow of a few accesses a word, or a clock for each warp, would miss.
// RUN: %wastecc %s -o %t
// DEFINE: %{check} = FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:
// RUN: not %waste --check=race --workers=3 %t 2>&1 | %{check}
// RUN: not %waste --check=race --engine=scalar %t 2>&1 | %{check}

__device__ int Data[4096], Total, Flag, Tickets;
__device__ char Bytes[512];

__global__ void cleared_without_a_barrier() {
  __shared__ int Count;
  if (threadIdx.x == 0)
    Count = 0;
  // CHECK: :[[@LINE+2]]:{{.*}} error: data race in shared 'Count'
  // CHECK: :[[@LINE-2]]:{{.*}} note: write by thread (0,0,0)
  atomicAdd(&Count, 1);
}

__global__ void cleared_by_one_block() {
  if (blockIdx.x == 0 && threadIdx.x == 0)
    Total = 0;
  __syncthreads();
  // CHECK: :[[@LINE+3]]:{{.*}} error: data race {{.*}} 'Total'
  // CHECK: atomic update by thread (0,0,0) of block (1,0,0)
  // CHECK: :[[@LINE-4]]:{{.*}} note: write by thread (0,0,0) of block (0,0,0)
  atomicAdd(&Total, 1);
}

__global__ void four_writers_of_a_word() {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  Bytes[i] = i + 1;
  // CHECK: :[[@LINE+3]]:{{.*}} error: data race at offset 2 {{.*}} 'Bytes'
  // CHECK: :[[@LINE-2]]:{{.*}} note: write by thread (2,0,0) of block (0,0,0)
  if (i == 300)
    Total = Bytes[2];
}

__global__ void only_one_lane_waits() {
  if (blockIdx.x == 0) {
    Data[threadIdx.x] = 1;
    __syncthreads();
    __threadfence();
    atomicExch(&Flag, 1);
    return;
  }
  while (threadIdx.x == 0 && atomicAdd(&Flag, 0) == 0) {
  }
  // CHECK: :[[@LINE+2]]:{{.*}} error: data race {{.*}} 'only_one_lane_waits'
  // CHECK: read by thread (1,0,0) of block (1,0,0)
  Data[32 + threadIdx.x] = Data[threadIdx.x];
}

__global__ void one_fence_of_many_is_missing() {
  Data[blockIdx.x] = 1;
  if (blockIdx.x != 1234)
    __threadfence();
  if (atomicAdd(&Tickets, 1) != gridDim.x - 1)
    return;
  // CHECK: error: data race at offset 4936 {{.*}} 'one_fence_of_many_is_missing'
  for (int i = 0; i < gridDim.x; ++i)
    Total += Data[i];
}

__global__ void writes_before_the_others_have_left() {
  __shared__ int Slot;
  asm volatile("bar.sync 1, 64;" ::: "memory");
  // CHECK: error: data race in shared 'Slot'
  if (threadIdx.x == 63)
    Slot = 1;
  if (threadIdx.x == 0)
    Data[0] = ((volatile int &)Slot) * 0;
  asm volatile("bar.sync 1, 64;" ::: "memory");
}

int main() {
  cleared_without_a_barrier<<<4, 256>>>();
  cleared_by_one_block<<<4, 256>>>();
  four_writers_of_a_word<<<4, 128>>>();
  only_one_lane_waits<<<2, 32>>>();
  one_fence_of_many_is_missing<<<4096, 1>>>();
  writes_before_the_others_have_left<<<1, 64>>>();
  return cudaDeviceSynchronize();
}
