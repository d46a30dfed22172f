// The few device operations that C++ cannot express. The compiler gives each its meaning in every
// engine; all other intrinsics are written in C++ on top of these.
#ifndef WASTE_PRIMITIVES_H
#define WASTE_PRIMITIVES_H

extern "C" {

__device__ unsigned __waste_lane() noexcept;

// Waits for the block's unfinished threads. The second form counts those whose vote is not 0.
__device__ void __waste_barrier() noexcept;
__device__ unsigned __waste_barrier_count(unsigned vote) noexcept;

// One of the block's 48 barriers, which opens once `threads` have come (0 for all). As on a GPU, a
// warp counts as 32 threads. Returns the number of votes that are not 0; arriving does not wait.
__device__ unsigned __waste_named_barrier(unsigned id, unsigned threads, unsigned vote) noexcept;
__device__ void __waste_named_arrive(unsigned id, unsigned threads) noexcept;

// The barrier for every thread of a cooperative launch. Waiting arrives first, unless it has.
__device__ void __waste_grid_arrive() noexcept;
__device__ void __waste_grid_barrier() noexcept;

// Likewise the cluster's. A launch without clusters has clusters of one block.
__device__ void __waste_cluster_arrive() noexcept;
__device__ void __waste_cluster_wait() noexcept;

// These wait for the unfinished lanes in mask. source_lane is taken modulo 32.
__device__ unsigned __waste_shuffle(unsigned mask, unsigned value, unsigned source_lane) noexcept;
__device__ unsigned __waste_ballot(unsigned mask, unsigned vote) noexcept;
__device__ unsigned __waste_active_mask() noexcept;

// Sleeps for as long as it takes to let other threads run.
__device__ void __waste_yield() noexcept;

// Between a call with 1 and a call with 0, the thread's atomic operations and fences are promised
// only to its block. This changes nothing but what the race check accepts.
__device__ void __waste_block_scope(unsigned narrow) noexcept;

enum {
  __waste_cluster_dim_x,
  __waste_cluster_dim_y,
  __waste_cluster_dim_z,
  __waste_has_clusters,
  __waste_is_cooperative,
  __waste_dynamic_shared_size,
  __waste_multiprocessor,
  // The bytes from a shared variable of one block of a cluster to that of the next in rank.
  __waste_shared_stride
};
// The argument is one of the constants above.
__device__ unsigned __waste_launch_fact(unsigned which) noexcept;

// The 32-bit shared addresses of PTX count from here, for every block of the cluster.
__device__ char *__waste_shared_base() noexcept;

__device__ unsigned long long __waste_clock() noexcept;
[[noreturn]] __device__ void __waste_trap() noexcept;

// 0 for global, 1 for shared, 2 for constant and 3 for local memory, and 4 for kernel parameters.
__device__ unsigned __waste_address_space(const void *pointer) noexcept;
}

#endif
