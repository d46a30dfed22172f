// The groups that a launch defines (block, cluster and grid), and the base of all groups.
#ifndef WASTE_GROUPS_LAUNCH_GROUPS_H
#define WASTE_GROUPS_LAUNCH_GROUPS_H

#include "lanes.h"

namespace __waste {

/// Makes groups and looks inside them, which programs may not.
struct Groups {
  template <class TGroup, class... TParts> static __WASTE_DEVICE TGroup make(TParts... parts) {
    return TGroup(parts...);
  }
  template <class TGroup> static __WASTE_DEVICE unsigned lanesOf(const TGroup &group) {
    return group.lanes;
  }
  template <class TGroup> static __WASTE_DEVICE bool isWithinWarp(const TGroup &group) {
    return group.kind == TGroup::Kind::Lanes;
  }
};

} // namespace __waste

// libcu++ declares the groups in this inner namespace too.
namespace cooperative_groups {
namespace __v1 {

/// Any group. Once calls are inlined its kind is a constant, so the switches cost nothing.
class thread_group {
public:
  __WASTE_DEVICE void sync() const;
  __WASTE_DEVICE unsigned long long num_threads() const;
  __WASTE_DEVICE unsigned long long thread_rank() const;
  __WASTE_DEVICE unsigned long long size() const { return num_threads(); }

protected:
  friend __waste::Groups;
  enum class Kind : unsigned { Lanes, WideTile, Block, Cluster, Grid };

  __WASTE_DEVICE explicit thread_group(Kind kind, unsigned lanes = 0) : kind(kind), lanes(lanes) {}

  Kind kind;
  unsigned lanes; ///< Their mask, or for a wide tile their number.
};

class thread_block : public thread_group {
public:
  struct arrival_token {};

  static __WASTE_DEVICE void sync() { __waste_barrier(); }
  static __WASTE_DEVICE arrival_token barrier_arrive() { return {}; }
  static __WASTE_DEVICE void barrier_wait(arrival_token &&) { sync(); }

  static __WASTE_DEVICE unsigned thread_rank() { return __waste::rankInBlock(); }
  static __WASTE_DEVICE unsigned num_threads() { return __waste::volumeOf(blockDim); }
  static __WASTE_DEVICE unsigned size() { return num_threads(); }
  static __WASTE_DEVICE dim3 thread_index() { return threadIdx; }
  static __WASTE_DEVICE dim3 group_index() { return blockIdx; }
  static __WASTE_DEVICE dim3 dim_threads() { return blockDim; }
  static __WASTE_DEVICE dim3 group_dim() { return blockDim; }

private:
  friend __waste::Groups;
  __WASTE_DEVICE thread_block() : thread_group(Kind::Block) {}
};

class cluster_group : public thread_group {
public:
  struct arrival_token {};

  static __WASTE_DEVICE void sync() { barrier_wait(barrier_arrive()); }
  static __WASTE_DEVICE arrival_token barrier_arrive() {
    __waste_cluster_arrive();
    return {};
  }
  static __WASTE_DEVICE void barrier_wait(arrival_token && = {}) { __waste_cluster_wait(); }

  static __WASTE_DEVICE unsigned block_rank() { return __clusterRelativeBlockRank(); }
  static __WASTE_DEVICE unsigned num_blocks() { return __clusterSizeInBlocks(); }
  static __WASTE_DEVICE dim3 block_index() { return __clusterRelativeBlockIdx(); }
  static __WASTE_DEVICE dim3 dim_blocks() { return __clusterDim(); }

  static __WASTE_DEVICE unsigned thread_rank() {
    return block_rank() * thread_block::num_threads() + thread_block::thread_rank();
  }
  static __WASTE_DEVICE unsigned num_threads() {
    return num_blocks() * thread_block::num_threads();
  }
  static __WASTE_DEVICE unsigned size() { return num_threads(); }
  static __WASTE_DEVICE dim3 thread_index() { return inThreads(block_index(), threadIdx); }
  static __WASTE_DEVICE dim3 dim_threads() { return inThreads(dim_blocks(), {0, 0, 0}); }

  static __WASTE_DEVICE unsigned query_shared_rank(const void *address) {
    return __cluster_query_shared_rank(address);
  }
  template <class TValue> static __WASTE_DEVICE TValue *map_shared_rank(TValue *address, int rank) {
    return static_cast<TValue *>(
        __cluster_map_shared_rank(const_cast<const __remove_cv(TValue) *>(address), rank));
  }

private:
  friend __waste::Groups;
  friend class grid_group;
  __WASTE_DEVICE cluster_group() : thread_group(Kind::Cluster) {}

  static __WASTE_DEVICE dim3 inThreads(dim3 blocks, dim3 threads) {
    return {blocks.x * blockDim.x + threads.x, blocks.y * blockDim.y + threads.y,
            blocks.z * blockDim.z + threads.z};
  }
};

class grid_group : public thread_group {
  using Count = unsigned long long;

public:
  using arrival_token = unsigned;

  static __WASTE_DEVICE bool is_valid() { return __waste_launch_fact(__waste_is_cooperative); }
  static __WASTE_DEVICE void sync() { __waste_grid_barrier(); }
  static __WASTE_DEVICE arrival_token barrier_arrive() {
    __waste_barrier();
    __waste_grid_arrive();
    return 0;
  }
  static __WASTE_DEVICE void barrier_wait(arrival_token &&) { sync(); }

  static __WASTE_DEVICE Count cluster_rank() {
    return __waste::rankOf<Count>(cluster_index(), dim_clusters());
  }
  static __WASTE_DEVICE Count num_clusters() { return __waste::volumeOf<Count>(dim_clusters()); }
  static __WASTE_DEVICE dim3 cluster_index() { return __clusterIdx(); }
  static __WASTE_DEVICE dim3 dim_clusters() { return __clusterGridDimInClusters(); }

  static __WASTE_DEVICE Count block_rank() { return __waste::rankOf<Count>(blockIdx, gridDim); }
  static __WASTE_DEVICE Count num_blocks() { return __waste::volumeOf<Count>(gridDim); }
  static __WASTE_DEVICE dim3 block_index() { return blockIdx; }
  static __WASTE_DEVICE dim3 dim_blocks() { return gridDim; }
  static __WASTE_DEVICE dim3 group_dim() { return gridDim; }

  static __WASTE_DEVICE Count thread_rank() {
    return block_rank() * thread_block::num_threads() + thread_block::thread_rank();
  }
  static __WASTE_DEVICE Count num_threads() { return num_blocks() * thread_block::num_threads(); }
  static __WASTE_DEVICE Count size() { return num_threads(); }
  static __WASTE_DEVICE dim3 thread_index() {
    return cluster_group::inThreads(blockIdx, threadIdx);
  }
  static __WASTE_DEVICE dim3 dim_threads() { return cluster_group::inThreads(gridDim, {0, 0, 0}); }

private:
  friend __waste::Groups;
  __WASTE_DEVICE grid_group() : thread_group(Kind::Grid) {}
};

__WASTE_DEVICE thread_block this_thread_block() { return __waste::Groups::make<thread_block>(); }
__WASTE_DEVICE cluster_group this_cluster() { return __waste::Groups::make<cluster_group>(); }
__WASTE_DEVICE grid_group this_grid() { return __waste::Groups::make<grid_group>(); }

/// Older GPUs need this memory for wide tiles. Ours bring their own.
template <unsigned...> struct block_tile_memory {};
template <unsigned... sizes>
__WASTE_DEVICE thread_block this_thread_block(block_tile_memory<sizes...> &) {
  return this_thread_block();
}

__WASTE_DEVICE void thread_group::sync() const {
  switch (kind) {
  case Kind::Lanes:
    return __syncwarp(lanes);
  case Kind::WideTile:
    return __waste::syncWideTile(lanes);
  case Kind::Block:
    return thread_block::sync();
  case Kind::Cluster:
    return cluster_group::sync();
  case Kind::Grid:
    return grid_group::sync();
  }
}

__WASTE_DEVICE unsigned long long thread_group::num_threads() const {
  switch (kind) {
  case Kind::Lanes:
    return __builtin_popcount(lanes);
  case Kind::WideTile:
    return lanes;
  case Kind::Block:
    return thread_block::num_threads();
  case Kind::Cluster:
    return cluster_group::num_threads();
  case Kind::Grid:
    return grid_group::num_threads();
  }
}

__WASTE_DEVICE unsigned long long thread_group::thread_rank() const {
  switch (kind) {
  case Kind::Lanes:
    return __waste::rankAmong(lanes, __waste_lane());
  case Kind::WideTile:
    return thread_block::thread_rank() % lanes;
  case Kind::Block:
    return thread_block::thread_rank();
  case Kind::Cluster:
    return cluster_group::thread_rank();
  case Kind::Grid:
    return grid_group::thread_rank();
  }
}

} // namespace __v1
using namespace __v1;
} // namespace cooperative_groups

#endif
