// Waits that end on a GPU end in every engine, with the right values. differential.test has many more.
// RUN: %wastecc -arch=sm_90 %s -o %t
// RUN: %t | FileCheck %s
// RUN: %waste --workers=1 %t | FileCheck %s
// RUN: %waste --engine=scalar %t | FileCheck %s
// RUN: %waste --engine=fibers --seed=3 %t | FileCheck %s
// RUN: %wastecc -arch=sm_90 -G %s -o %t.debug && %t.debug | FileCheck %s
#include <cooperative_groups.h>
#include <cstdio>
#include <cuda_awbarrier_primitives.h>

namespace cg = cooperative_groups;

#define SEEN(word) (*(volatile int *)&(word))

struct State {
  int result, lock, flag, cells[4096];
};
__device__ State state;

__device__ void count_under_lock() {
  while (atomicCAS(&state.lock, 0, 1)) {
  }
  SEEN(state.result) += 1;
  __threadfence();
  atomicExch(&state.lock, 0);
}

// CHECK: lock 192
__global__ void lock() { count_under_lock(); }

// Lanes that a wait has parted act as one warp again, as they do after a barrier on a GPU.
// CHECK: lock_step 528
__global__ void lock_step() {
  __shared__ volatile int sums[64];
  sums[threadIdx.x + 32] = 0;
  count_under_lock();
  __syncthreads();
  sums[threadIdx.x] = threadIdx.x + (__activemask() == ~0u);
  for (int step = 16; step; step /= 2)
    sums[threadIdx.x] += sums[threadIdx.x + step];
  state.result = sums[0];
}

// The lanes of each retry are in step, however long others have been at it.
// CHECK: tagged_retry 6400
__global__ void tagged_retry() {
  __shared__ volatile unsigned bins[2];
  bins[threadIdx.x % 2] = 0;
  __syncwarp();
  for (int round = 0; round < 200; ++round) {
    volatile unsigned &bin = bins[(threadIdx.x + round) % 7 == 0];
    unsigned tagged;
    do
      bin = tagged = ((bin | 31) + 1) | threadIdx.x;
    while (bin != tagged);
  }
  __syncwarp();
  state.result = bins[0] / 32 + bins[1] / 32;
}

// One half of the group that waits at the shuffle is let go, and ends the wait of the other's peer.
// CHECK: half_released 31
__global__ void half_released() {
  unsigned mask = threadIdx.x < 16 ? 0xffff : 0xffff0000;
  if (threadIdx.x == 31)
    while (!SEEN(state.flag)) {
    }
  int last = __shfl_sync(mask, threadIdx.x, 15, 16);
  if (threadIdx.x == 0)
    SEEN(state.flag) = 1;
  if (threadIdx.x == 16)
    state.result = last;
}

// Late in a long launch, a worker takes many blocks at once.
// CHECK: next_block 1
__global__ void next_block() {
  SEEN(state.cells[blockIdx.x]) = 1;
  if (blockIdx.x > 3000 && blockIdx.x % 100 == 1) {
    while (!SEEN(state.cells[blockIdx.x + 1])) {
    }
    state.result = 1;
  }
}

// CHECK: look_back 64
__global__ void look_back() {
  int sum = 0;
  while (blockIdx.x > 0 && !(sum = SEEN(state.cells[(blockIdx.x - 1) * 32 + threadIdx.x]))) {
  }
  sum = __shfl_sync(~0u, sum, 31 - threadIdx.x) + 1;
  SEEN(state.cells[blockIdx.x * 32 + threadIdx.x]) = sum;
  atomicMax(&state.result, sum);
}

// CHECK: two_entries 3
__global__ void two_entries() {
  if (threadIdx.x == 2) {
    SEEN(state.flag) = 1;
  } else {
    if (threadIdx.x)
      goto second;
    while (!SEEN(state.flag)) {
      atomicAdd(&state.cells[0], 0);
    second:
      __threadfence();
    }
  }
  atomicAdd(&state.result, 1);
}

// CHECK: timed_wait 1
__global__ void timed_wait() {
  __shared__ __mbarrier_t barrier;
  if (threadIdx.x == 0)
    __mbarrier_init(&barrier, 1);
  __syncthreads();
  if (threadIdx.x == 0)
    state.result = __mbarrier_try_wait_parity(&barrier, false, 4'000'000'000);
  else if (threadIdx.x == 63)
    __mbarrier_arrive(&barrier);
}

// A block that arrives and ends counts once. The last one arrives only when told to.
// CHECK: arrives_and_ends 1
__global__ void __cluster_dims__(3) arrives_and_ends() {
  if (blockIdx.x == 2) {
    while (SEEN(state.cells[0]) < 128) {
    }
    SEEN(state.flag) = 1;
  }
  cg::this_cluster().barrier_arrive();
  atomicAdd(&state.cells[0], 1);
  if (blockIdx.x == 1) {
    cg::this_cluster().barrier_wait();
    state.result = SEEN(state.flag);
  }
}

// CHECK: split_grid_barrier 1
__global__ void split_grid_barrier() {
  cg::grid_group grid = cg::this_grid();
  auto token = grid.barrier_arrive();
  while (blockIdx.x == 0 && !SEEN(state.flag)) {
  }
  grid.barrier_wait(std::move(token));
  SEEN(state.flag) = state.result = 1;
}

__global__ void await_flag() {
  while (!SEEN(state.flag)) {
  }
}
__global__ void fail() { __trap(); }

void run(const char *name, void (*kernel)(), int blocks, int threads, bool is_cooperative = false) {
  static State host;
  host = {};
  cudaMemcpyToSymbol(state, &host, sizeof host);
  if (is_cooperative)
    cudaLaunchCooperativeKernel(kernel, blocks, threads, nullptr);
  else
    kernel<<<blocks, threads>>>();
  cudaMemcpyFromSymbol(&host, state, sizeof host);
  printf("%s %d\n", name, host.result);
}
#define RUN(kernel, ...) run(#kernel, kernel, __VA_ARGS__)

int main() {
  RUN(lock, 2, 96);
  RUN(lock_step, 1, 32);
  RUN(tagged_retry, 1, 32);
  RUN(half_released, 1, 32);
  RUN(next_block, 4096, 1);
  RUN(look_back, 64, 32);
  RUN(two_entries, 1, 3);
  RUN(timed_wait, 1, 64);
  RUN(arrives_and_ends, 3, 64);
  RUN(split_grid_barrier, 3, 64, true);

  // A fault ends all the kernels of its device.
  // CHECK: cudaErrorLaunchFailure
  const State zeros{};
  cudaMemcpyToSymbol(state, &zeros, sizeof zeros);
  cudaStream_t first, second;
  cudaStreamCreate(&first);
  cudaStreamCreate(&second);
  await_flag<<<1, 1, 0, first>>>();
  fail<<<1, 1, 0, second>>>();
  puts(cudaGetErrorName(cudaDeviceSynchronize()));
}
