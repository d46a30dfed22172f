// A copy lands when it is waited for and no sooner, and what nobody waits for still lands.
// RUN: %wastecc -arch=sm_90 %s -o %t
// RUN: for engine in auto fibers scalar; do timeout 60 %waste --engine=$engine %t | FileCheck %s || exit; done
#include "Inputs/async.h"

#include <cooperative_groups/memcpy_async.h>
#include <cuda_pipeline.h>

__managed__ int seen[4];

// Odd lanes commit once more, so the same wait covers more of their copies.
// CHECK: groups: 0 33 0 0
// CHECK: groups: 0 33 0 34
__global__ void groups(const int *in, int lane) {
  __shared__ volatile int slots[2][32];
  const int t = threadIdx.x;
  slots[0][t] = slots[1][t] = 0;
  copyWord((int *)&slots[0][t], in + 32);
  PTX("cp.async.commit_group;");
  copyWord((int *)&slots[1][t], in + 33);
  PTX("cp.async.commit_group;");
  __syncthreads();
  const int early = slots[0][t], later = slots[1][t];
  if (t % 2)
    PTX("cp.async.commit_group;");
  PTX("cp.async.wait_group 1;");
  if (t == lane)
    seen[0] = early, seen[1] = slots[0][t], seen[2] = later, seen[3] = slots[1][t];
}

// An arrival covers the copies before it, and a wait for the phase before covers nothing.
// CHECK: arrival: 0 0 32 0
__global__ void arrival(const int *in) {
  __shared__ volatile int slots[2][32];
  __shared__ uint64_t full;
  const int t = threadIdx.x % 32;
  if (threadIdx.x < 32)
    slots[0][t] = slots[1][t] = 0;
  if (threadIdx.x == 0)
    init(&full, 32);
  __syncthreads();
  if (threadIdx.x < 32) {
    copyWord((int *)&slots[0][t], in + t);
    PTX("cp.async.mbarrier.arrive.noinc.shared.b64 [%0];", "r"(shared(&full)));
    copyWord((int *)&slots[1][t], in + t);
  }
  __syncthreads();
  if (threadIdx.x == 32) {
    seen[0] = slots[0][31];
    wait(&full, 1);
    seen[1] = slots[0][31];
    wait(&full, 0);
    seen[2] = slots[0][31], seen[3] = slots[1][31];
  }
}

// The phase expects the first copy alone.
// CHECK: bytes: 0 0 1 0
__global__ void bytes(const int *in) {
  __shared__ __align__(16) volatile int tile[8];
  __shared__ uint64_t full;
  tile[0] = tile[4] = 0;
  init(&full, 1);
  expect(&full, 16);
  load((int *)tile, in, 16, &full);
  load((int *)tile + 4, in, 16, &full);
  seen[0] = tile[0], seen[1] = tile[4];
  wait(&full, 0);
  seen[2] = tile[0], seen[3] = tile[4];
}

// The first store reads its source late. The second is left for the block's end.
// CHECK: stores: 2 3
__global__ void stores(int *out) {
  __shared__ __align__(16) int tile[4];
  tile[0] = 1;
  store(out, tile, 16);
  tile[0] = 2;
  PTX("cp.async.bulk.wait_group.read 0;");
  tile[0] = 3;
  store(out + 4, tile, 16);
}

// CHECK: polled: 1 5
__global__ void polled(const int *in) {
  __shared__ __align__(16) volatile int tile[8];
  __shared__ uint64_t full;
  tile[0] = tile[4] = 0;
  init(&full, 1);
  copyWord((int *)tile, in);
  while (tile[0] == 0) {
  }
  load((int *)tile + 4, in + 4, 16, &full);
  while (tile[4] == 0) {
  }
  seen[0] = tile[0], seen[1] = tile[4];
}

// More copies than are kept in flight.
// CHECK: many: 1 5000
__global__ void many(const int *in) {
  __shared__ int slots[5000];
  for (int index = 0; index < 5000; ++index)
    copyWord(slots + index, in + index);
  PTX("cp.async.wait_all;");
  seen[0] = slots[0], seen[1] = slots[4999];
}

// CHECK: headers: 0 1 0 2
__global__ void headers(const int *in) {
  __shared__ volatile int slots[2];
  slots[0] = slots[1] = 0;
  __pipeline_memcpy_async((int *)slots, in, sizeof(int));
  __pipeline_commit();
  seen[0] = slots[0];
  __pipeline_wait_prior(0);
  seen[1] = slots[0];
  const auto block = cooperative_groups::this_thread_block();
  cooperative_groups::memcpy_async(block, (int *)slots + 1, in + 1, sizeof(int));
  seen[2] = slots[1];
  cooperative_groups::wait(block);
  seen[3] = slots[1];
}

__constant__ CUtensorMap inConstant;

// The second block's tile lies as far from a multiple of 256 KiB as the first's.
// CHECK: maps: 17 0 0
__global__ void __cluster_dims__(2) maps() {
  extern __shared__ int tile[];
  __shared__ uint64_t full;
  init(&full, 1);
  expect(&full, 128);
  loadTile(tile, &inConstant, 0, 1, &full);
  wait(&full, 0);
  if (blockIdx.x == 1)
    seen[0] = tile[0], seen[1] = shared(tile) % 1024,
    seen[2] = (shared(tile) - inBlock(0, tile)) % (1 << 18);
}

void print(const char *name) {
  cudaDeviceSynchronize();
  printf("%s: %d %d %d %d\n", name, seen[0], seen[1], seen[2], seen[3]);
}

int main() {
  int *in = counting(5000), *out = counting(8);
  for (int lane : {0, 1})
    groups<<<1, 32>>>(in, lane), print("groups");
  arrival<<<1, 64>>>(in), print("arrival");
  bytes<<<1, 1>>>(in), print("bytes");
  stores<<<1, 1>>>(out), cudaDeviceSynchronize();
  printf("stores: %d %d\n", out[0], out[4]);
  polled<<<1, 1>>>(in), print("polled");
  many<<<1, 1>>>(in), print("many");
  headers<<<1, 1>>>(in), print("headers");
  const CUtensorMap map = describe(in, 16, 16, 64);
  cudaMemcpyToSymbol(inConstant, &map, sizeof map);
  maps<<<2, 1, 128>>>(), print("maps");
}
