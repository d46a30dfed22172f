// The report of each hazard names the operation, the access and the missing wait. Twins are silent.
// RUN: %wastecc -arch=sm_90 %s -o %t
// RUN: for engine in auto scalar; do \
// RUN:   timeout 120 %waste --engine=$engine --check=all %t mended 2>&1 | count 0 || exit; \
// RUN:   not timeout 120 %waste --engine=$engine --check=memory,race %t 2>&1 | FileCheck %s --implicit-check-not=error: || exit; \
// RUN: done
#include "Inputs/async.h"

__global__ void lenient(int *data, bool mended) {
  __shared__ int slots[2][32];
  for (int stage = 0; stage < 2; ++stage) {
    copyWord(&slots[stage][threadIdx.x], data + threadIdx.x);
    PTX("cp.async.commit_group;");
  }
  if (mended)
    PTX("cp.async.wait_group 0;");
  PTX("cp.async.wait_group 1;");
  // CHECK: hazards.cu:[[@LINE+3]]:{{.*}} error: read in shared 'slots' at offset 128, which an asynchronous copy may still be writing, in kernel 'lenient' [race]
  // CHECK: hazards.cu:[[@LINE-7]]:{{.*}} note: thread (0,0,0) of block (0,0,0) issues that here
  // CHECK: hazards.cu:[[@LINE-3]]:{{.*}} note: this wait leaves the last 1 group in flight
  data[32 + threadIdx.x] = slots[0][threadIdx.x] + slots[1][threadIdx.x];
}

__global__ void uncommitted(int *data, bool mended) {
  __shared__ int slot;
  copyWord(&slot, data);
  if (mended)
    PTX("cp.async.commit_group;");
  PTX("cp.async.wait_group 0;");
  // CHECK: hazards.cu:[[@LINE+2]]:{{.*}} error: write at offset 0 of {{.*}}, which an asynchronous copy may still be reading
  // CHECK: note: it is in no group yet
  data[0] = 0;
}

__global__ void neighbour(int *data, bool mended) {
  __shared__ int slots[32];
  copyWord(slots + threadIdx.x, data + threadIdx.x);
  __syncwarp();
  PTX("cp.async.wait_all;");
  if (mended)
    __syncwarp();
  // CHECK: hazards.cu:[[@LINE+2]]:{{.*}} error: read in shared 'slots'
  // CHECK: hazards.cu:[[@LINE-4]]:{{.*}} note: that thread waits for it here, but other threads also need a barrier
  data[32 + threadIdx.x] = slots[threadIdx.x / 2];
}

// Threads may make the very same copy.
__global__ void repeated(int *data, bool mended) {
  __shared__ int slots[32];
  // CHECK: hazards.cu:[[@LINE+1]]:{{.*}} error: write by an asynchronous copy in shared 'slots' at offset 0, which an asynchronous copy may still be writing
  copyWord(slots + threadIdx.x % 32, data + threadIdx.x % (mended ? 32 : 64));
  PTX("cp.async.wait_all;");
  __syncthreads();
  data[threadIdx.x] = slots[threadIdx.x / 2];
}

__global__ void parity(int *data, bool mended) {
  __shared__ __align__(16) int tile[4];
  __shared__ uint64_t full;
  init(&full, 1);
  expect(&full, 16);
  load(tile, data, 16, &full);
  wait(&full, !mended);
  // CHECK: hazards.cu:[[@LINE+3]]:{{.*}} error: read in shared 'tile' at offset 0, which a bulk copy may still be writing
  // CHECK: note: it ends on the mbarrier in shared 'full'
  // CHECK: hazards.cu:[[@LINE-3]]:{{.*}} note: this wait is for the phase before
  data[32] = tile[0];
}

__global__ void tooFewBytes(int *data, bool mended) {
  __shared__ __align__(16) int tile[8];
  __shared__ uint64_t full;
  init(&full, 1);
  expect(&full, mended ? 32 : 16);
  load(tile, data, 16, &full);
  load(tile + 4, data, 16, &full);
  wait(&full, 0);
  data[32] = tile[0];
  // CHECK: hazards.cu:[[@LINE+2]]:{{.*}} error: read in shared 'tile' at offset 16
  // CHECK: note: the phase of this wait ended without it
  data[33] = tile[4];
}

__global__ void onlyRead(int *data, bool mended) {
  __shared__ __align__(16) int4 tile;
  tile = {};
  PTX("fence.proxy.async;");
  store(data, &tile, 16);
  if (mended)
    PTX("cp.async.bulk.wait_group 0;");
  PTX("cp.async.bulk.wait_group.read 0;");
  tile = {};
  // CHECK: hazards.cu:[[@LINE+2]]:{{.*}} error: read at offset 4 of {{.*}}, which a bulk copy may still be writing
  // CHECK: note: this wait has '.read'
  data[32] = data[1];
}

// The fence may come after the barrier, but not before the writes. A whole warp may issue the store.
__global__ void unfenced(int *data, bool mended) {
  __shared__ __align__(16) int tile[64];
  PTX("fence.proxy.async;");
  tile[threadIdx.x] = 1;
  __syncthreads();
  if (threadIdx.x >= 32)
    return;
  if (mended)
    PTX("fence.proxy.async;");
  // CHECK: hazards.cu:[[@LINE+2]]:{{.*}} error: read by a bulk copy in shared 'tile' at offset 0, with no proxy fence
  // CHECK: hazards.cu:[[@LINE-7]]:{{.*}} note: thread (0,0,0) of block (0,0,0) writes it here
  store(data, tile, sizeof tile);
  PTX("cp.async.bulk.wait_group 0;");
}

// The second warp arrives for the next phase before the first has left this one.
__global__ void nextPhase(int *data, bool mended) {
  __shared__ int mail;
  __shared__ uint64_t ready;
  if (threadIdx.x == 0)
    init(&ready, 2);
  __syncthreads();
  if (threadIdx.x == 32) {
    arrive(shared(&ready));
    wait(&ready, 0);
    mail = 1;
    arrive(shared(&ready));
  } else if (threadIdx.x == 0) {
    arrive(shared(&ready));
    wait(&ready, 0);
    if (mended)
      arrive(shared(&ready)), wait(&ready, 1);
    // CHECK: error: data race in shared 'mail' in kernel 'nextPhase'
    data[0] = mail;
  }
}

__global__ void __cluster_dims__(2) relaxed(int *data, bool mended) {
  __shared__ int mail;
  mail = blockIdx.x;
  if (mended)
    __threadfence();
  PTX("barrier.cluster.arrive.relaxed; barrier.cluster.wait;");
  // CHECK: error: data race in shared 'mail' in kernel 'relaxed'
  const int heard = *static_cast<int *>(__cluster_map_shared_rank(&mail, 0));
  __cluster_barrier_arrive_relaxed();
  __cluster_barrier_wait();
  data[blockIdx.x] = heard;
}

// Here the reader runs first, but nothing says that it must.
__global__ void __cluster_dims__(2) early(int *data, bool mended) {
  __shared__ int mail;
  __shared__ uint64_t done;
  mail = 1;
  init(&done, 1);
  syncCluster();
  if (blockIdx.x == 0)
    return wait(&done, 0);
  if (!mended)
    arrive(inBlock(0, &done));
  // CHECK: hazards.cu:[[@LINE+1]]:{{.*}} error: read in shared 'mail' of the cluster's block of rank 0, which may have exited, {{.*}} [use-after-free]
  data[0] = *static_cast<int *>(__cluster_map_shared_rank(&mail, 0));
  if (mended)
    arrive(inBlock(0, &done));
}

int main(int count, char **) {
  int *data = counting(64);
  const bool mended = count > 1;
  lenient<<<1, 32>>>(data, mended);
  uncommitted<<<1, 1>>>(data, mended);
  neighbour<<<1, 32>>>(data, mended);
  repeated<<<1, 64>>>(data, mended);
  parity<<<1, 1>>>(data, mended);
  tooFewBytes<<<1, 1>>>(data, mended);
  onlyRead<<<1, 1>>>(data, mended);
  unfenced<<<1, 64>>>(data, mended);
  nextPhase<<<1, 64>>>(data, mended);
  relaxed<<<2, 1>>>(data, mended);
  early<<<2, 1>>>(data, mended);
  cudaDeviceSynchronize();
  return cudaFree(data);
}
