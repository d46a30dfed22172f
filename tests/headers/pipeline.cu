// <cuda/pipeline> orders producers and consumers, and <cuda/annotated_ptr> leads to the same memory.
// REQUIRES: cccl
// RUN: %wastecc -arch=sm_80 %s -o %t && %waste --check=race %t 2>&1 | FileCheck %s --implicit-check-not=error
// CHECK: unified 130816, partitioned 130816, alone 2016
#include <cooperative_groups.h>
#include <cstdio>
#include <cuda/annotated_ptr>
#include <cuda/pipeline>

constexpr int Tile = 32, Tiles = 16, Stages = 2;
using State = cuda::pipeline_shared_state<cuda::thread_scope_block, Stages>;
__managed__ int numbers[Tile * Tiles], sums[3];

__global__ void unified() {
  __shared__ int staged[Stages][Tile];
  __shared__ State state;
  auto block = cooperative_groups::this_thread_block();
  auto line = cuda::make_pipeline(block, &state);
  for (int used = 0, fetched = 0; used < Tiles; ++used) {
    for (; fetched < Tiles && fetched < used + Stages; ++fetched) {
      line.producer_acquire();
      cuda::memcpy_async(block, staged[fetched % Stages], numbers + fetched * Tile, sizeof *staged, line);
      line.producer_commit();
    }
    line.consumer_wait();
    if (threadIdx.x >= Tile)
      atomicAdd(&sums[0], staged[used % Stages][threadIdx.x - Tile]);
    line.consumer_release();
  }
}

__global__ void partitioned() {
  __shared__ int staged[Stages][Tile];
  __shared__ State state;
  auto line = cuda::make_pipeline(cooperative_groups::this_thread_block(), &state, Tile);
  for (int tile = 0; tile < Tiles; ++tile) {
    int *cell = &staged[tile % Stages][threadIdx.x % Tile];
    if (threadIdx.x < Tile) {
      line.producer_acquire();
      cuda::memcpy_async(cell, numbers + tile * Tile + threadIdx.x, cuda::aligned_size_t<4>(4), line);
      line.producer_commit();
    } else {
      line.consumer_wait();
      atomicAdd(&sums[1], *cell);
      line.consumer_release();
    }
  }
}

__global__ void alone() {
  __shared__ int staged[2 * Tile];
  auto line = cuda::make_pipeline();
  cuda::annotated_ptr<const int, cuda::access_property::streaming> from(numbers + threadIdx.x);
  line.producer_acquire();
  cuda::memcpy_async(&staged[threadIdx.x], from, sizeof(int), line);
  line.producer_commit();
  cuda::pipeline_consumer_wait_prior<0>(line);
  atomicAdd(&sums[2], staged[threadIdx.x]);
}

int main() {
  for (int i = 0; i < Tile * Tiles; ++i)
    numbers[i] = i;
  unified<<<1, 2 * Tile>>>();
  partitioned<<<1, 2 * Tile>>>();
  alone<<<1, 2 * Tile>>>();
  cudaDeviceSynchronize();
  printf("unified %d, partitioned %d, alone %d\n", sums[0], sums[1], sums[2]);
}
