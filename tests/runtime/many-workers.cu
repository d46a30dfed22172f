// What workers share gives the same results with any number of them.

// RUN: %wastecc %s -o %t
// RUN: %waste --workers=1 %t && %waste --workers=3 %t && %waste --workers=7 %t
// RUN: %waste --workers=3 --engine=scalar %t
// RUN: not %waste --workers=7 %t stray 2>&1 | FileCheck %s

#include <cassert>
#include <cooperative_groups.h>
#include <thread>
#include <vector>

constexpr int Blocks = 24, Threads = 64;

// Block b takes part in b + 1 rounds. Odd ones leave between their last arrival and its wait.
__global__ void meet(int *arrivals) {
  const cooperative_groups::grid_group grid = cooperative_groups::this_grid();
  for (int round = 0; round <= blockIdx.x; round++) {
    atomicAdd(&arrivals[round], 1);
    if (round == blockIdx.x && round % 2 == 1) {
      (void)grid.barrier_arrive();
      return;
    }
    if ((round + blockIdx.x) % 3 == 0)
      grid.barrier_wait(grid.barrier_arrive());
    else
      grid.sync();
    assert(arrivals[round] == (Blocks - round) * Threads);
  }
}

__global__ void take(int **blocks, int *failures) {
  const int i = blockIdx.x * Threads + threadIdx.x;
  if ((blocks[i] = (int *)malloc(1024)))
    *blocks[i] = i;
  else
    atomicAdd(failures, 1);
}

__global__ void giveBack(int **blocks) {
  const int i = (Blocks - 1 - blockIdx.x) * Threads + threadIdx.x;
  assert(!blocks[i] || *blocks[i] == i);
  free(blocks[i]);
}

__global__ void count(int *counts) { counts[blockIdx.x * Threads + threadIdx.x]++; }

static void countInOwnStream() {
  constexpr int Size = 64 * Blocks * Threads, Launches = 50;
  int *counts;
  cudaMallocManaged(&counts, Size * sizeof(int));
  cudaMemsetAsync(counts, 0, Size * sizeof(int), cudaStreamPerThread);
  for (int launch = 0; launch < Launches; launch++)
    count<<<Size / Threads, Threads, 0, cudaStreamPerThread>>>(counts);
  assert(cudaStreamSynchronize(cudaStreamPerThread) == cudaSuccess);
  for (int i = 0; i < Size; i++)
    assert(counts[i] == Launches);
}

__global__ void stray(int *live, int *freed) {
  // CHECK-DAG: many-workers.cu:[[@LINE+1]]:{{.*}} 1535 more out-of-bounds faults at this line
  live[Blocks + threadIdx.x] = 1;
  // CHECK-DAG: many-workers.cu:[[@LINE+1]]:{{.*}} 1535 more use-after-free faults at this line
  freed[threadIdx.x] = 1;
}

int main(int argc, char **) {
  int *numbers, **blocks;
  cudaMallocManaged(&numbers, Blocks * sizeof(int));
  cudaMalloc(&blocks, Blocks * Threads * sizeof(int *));
  if (argc > 1) {
    cudaFree(blocks);
    stray<<<Blocks, Threads>>>(numbers, (int *)blocks);
    return cudaDeviceSynchronize();
  }

  cudaMemset(numbers, 0, Blocks * sizeof(int));
  void *arguments[] = {&numbers};
  assert(cudaLaunchCooperativeKernel((void *)meet, Blocks, Threads, arguments) == cudaSuccess);
  assert(cudaDeviceSynchronize() == cudaSuccess);

  assert(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 1 << 20) == cudaSuccess);
  for (int round = 0; round < 3; round++) {
    *numbers = 0;
    take<<<Blocks, Threads>>>(blocks, numbers);
    giveBack<<<Blocks, Threads>>>(blocks);
    assert(cudaDeviceSynchronize() == cudaSuccess && *numbers == Blocks * Threads - 1024);
  }

  std::vector<std::thread> hosts;
  for (int host = 0; host < 4; host++)
    hosts.emplace_back(countInOwnStream);
  for (std::thread &host : hosts)
    host.join();
}
