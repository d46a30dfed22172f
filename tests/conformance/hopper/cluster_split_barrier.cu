// A cluster barrier's arrive must not block, and its wait must need only the others' arrivals, not their waits.
// needs: cuda/atomic
#include <cooperative_groups.h>
#include <cuda/atomic>
#include "parts/common.h"

namespace cg = cooperative_groups;
using Flag = cuda::atomic_ref<int, cuda::thread_scope_device>;

__device__ int sees(int& flag) {
  for (int polls = 0; polls < max_polls; ++polls)
    if (Flag(flag).load(cuda::memory_order_acquire)) return 1;
  return 0;
}

__device__ void arrive() { asm volatile("barrier.cluster.arrive.release;" ::: "memory"); }
__device__ void wait() { asm volatile("barrier.cluster.wait.acquire;" ::: "memory"); }

struct Result { int flags[2], saw[2], values[2][2]; };

// The block of rank `eager` arrives first in both rounds, and has work to do before it waits.
__global__ void __cluster_dims__(2) rounds(Result* result, int eager) {
  __shared__ int mailbox[2][64];
  cg::cluster_group cluster = cg::this_cluster();
  int rank = cluster.block_rank(), t = threadIdx.x;
  auto peer = cluster.map_shared_rank(mailbox, rank ^ 1);

  // The other block does not arrive until the eager one has got past its arrive.
  mailbox[0][t] = 100 * rank + t;
  if (rank != eager && t == 0) result->saw[0] = sees(result->flags[0]);
  arrive();
  if (rank == eager && t == 0) Flag(result->flags[0]).store(1, cuda::memory_order_release);
  wait();
  if (t == 0) result->values[0][rank] = peer[0][63];

  // The eager block does not wait until the other one has got past its wait.
  mailbox[1][t] = 1000 + 100 * rank + t;
  arrive();
  if (rank == eager && t == 0) result->saw[1] = sees(result->flags[1]);
  wait();
  if (rank != eager && t == 0) Flag(result->flags[1]).store(1, cuda::memory_order_release);
  if (t == 0) result->values[1][rank] = peer[1][33];
  cluster.sync();
}

int main() {
  for (int eager : {0, 1}) {
    Result* device = upload(std::vector<Result>(1));
    rounds<<<2, 64>>>(device, eager);
    Result r = download(device, 1)[0];
    printf("block %d first: got on after arrive %d, read %d %d\n", eager, r.saw[0], r.values[0][0], r.values[0][1]);
    printf("block %d first: peer got past wait %d, read %d %d\n", eager, r.saw[1], r.values[1][0], r.values[1][1]);
    CHECK(cudaFree(device));
  }
}
