// libcu++'s barriers, copies and pipelines wait for what they start, on each generation of GPU.
// REQUIRES: cccl
// RUN: for arch in sm_75 sm_80 sm_90; do \
// RUN:   %wastecc -arch=$arch %s -o %t && timeout 60 %t | FileCheck %s || exit; \
// RUN: done
// RUN: timeout 120 %waste --check=race,init,sync %t 2>&1 | FileCheck %s --check-prefixes=CHECK,TENSOR --implicit-check-not=error
// CHECK: barrier 8256, arrival 8256, global pipeline 8256
// TENSOR: tensor 912
#include "Inputs/async.h"

#include <cooperative_groups.h>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda/ptx>

using Barrier = cuda::barrier<cuda::thread_scope_block>;
constexpr int Count = 128;
__managed__ int sums[4];

__device__ Barrier &makeBarrier() {
  __shared__ Barrier barrier;
  if (threadIdx.x == 0)
    init(&barrier, blockDim.x);
  __syncthreads();
  return barrier;
}

__global__ void withBarrier(const int *in) {
  __shared__ __align__(16) int tile[Count];
  Barrier &barrier = makeBarrier();
  cuda::memcpy_async(cooperative_groups::this_thread_block(), tile, in,
                     cuda::aligned_size_t<16>(sizeof tile), barrier);
  barrier.arrive_and_wait();
  atomicAdd(sums, tile[Count - 1 - threadIdx.x]);
}

__global__ void withArrival(const int *in) {
  __shared__ int tile[Count];
  Barrier &barrier = makeBarrier();
  auto own = cuda::make_pipeline();
  cuda::memcpy_async(tile + threadIdx.x, in + threadIdx.x, sizeof(int), own);
  cuda::pipeline_producer_commit(own, barrier);
  barrier.arrive_and_wait();
  atomicAdd(sums + 1, tile[Count - 1 - threadIdx.x]);
}

__device__ cuda::pipeline_shared_state<cuda::thread_scope_device, 1> inGlobal;

__global__ void withGlobalPipeline(const int *in) {
  __shared__ int tile[Count];
  const auto block = cooperative_groups::this_thread_block();
  auto line = cuda::make_pipeline(block, &inGlobal);
  line.producer_acquire();
  cuda::memcpy_async(block, tile, in, sizeof tile, line);
  line.producer_commit();
  line.consumer_wait();
  atomicAdd(sums + 2, tile[Count - 1 - threadIdx.x]);
  line.consumer_release();
}

__global__ void withTensor(const __grid_constant__ CUtensorMap map) {
#if __CUDA_ARCH__ >= 900
  namespace ptx = cuda::ptx;
  __shared__ __align__(128) int tile[32];
  Barrier &barrier = makeBarrier();
  if (threadIdx.x == 0) {
    ptx::cp_async_bulk_tensor(ptx::space_cluster, ptx::space_global, tile, &map, {0, 0},
                              cuda::device::barrier_native_handle(barrier));
    cuda::device::barrier_expect_tx(barrier, sizeof tile);
  }
  barrier.arrive_and_wait();
  atomicAdd(sums + 3, tile[threadIdx.x]);
#endif
}

int main() {
  int *in = counting(Count);
  withBarrier<<<1, Count>>>(in);
  withArrival<<<1, Count>>>(in);
  withGlobalPipeline<<<1, Count>>>(in);
  withTensor<<<1, 32>>>(describe(in, 16, 8, 64));
  cudaDeviceSynchronize();
  printf("barrier %d, arrival %d, global pipeline %d, tensor %d\n", sums[0], sums[1], sums[2],
         sums[3]);
}
