// A block's place in its cluster, the cluster's barrier, and distributed shared memory.
#ifndef WASTE_CLUSTERS_H
#define WASTE_CLUSTERS_H

#include "../device_launch_parameters.h"
#include "inline.h"

#include "primitives.h"

namespace __waste {

template <class TCount = unsigned> __WASTE_DEVICE TCount volumeOf(dim3 extent) {
  return TCount(extent.x) * extent.y * extent.z;
}

template <class TCount = unsigned> __WASTE_DEVICE TCount rankOf(dim3 index, dim3 extent) {
  return (TCount(index.z) * extent.y + index.y) * extent.x + index.x;
}

} // namespace __waste

__WASTE_DEVICE unsigned __clusterDimIsSpecified() {
  return __waste_launch_fact(__waste_has_clusters);
}
__WASTE_DEVICE dim3 __clusterDim() {
  return {__waste_launch_fact(__waste_cluster_dim_x), __waste_launch_fact(__waste_cluster_dim_y),
          __waste_launch_fact(__waste_cluster_dim_z)};
}
__WASTE_DEVICE dim3 __clusterGridDimInClusters() {
  dim3 cluster = __clusterDim();
  return {gridDim.x / cluster.x, gridDim.y / cluster.y, gridDim.z / cluster.z};
}
__WASTE_DEVICE dim3 __clusterIdx() {
  dim3 cluster = __clusterDim();
  return {blockIdx.x / cluster.x, blockIdx.y / cluster.y, blockIdx.z / cluster.z};
}
__WASTE_DEVICE dim3 __clusterRelativeBlockIdx() {
  dim3 cluster = __clusterDim();
  return {blockIdx.x % cluster.x, blockIdx.y % cluster.y, blockIdx.z % cluster.z};
}
__WASTE_DEVICE unsigned __clusterRelativeBlockRank() {
  return __waste::rankOf(__clusterRelativeBlockIdx(), __clusterDim());
}
__WASTE_DEVICE unsigned __clusterSizeInBlocks() { return __waste::volumeOf(__clusterDim()); }

__WASTE_DEVICE void __cluster_barrier_arrive() { __waste_cluster_arrive(); }
__WASTE_DEVICE void __cluster_barrier_arrive_relaxed() {
  __waste_block_scope(1);
  __waste_cluster_arrive();
  __waste_block_scope(0);
}
__WASTE_DEVICE void __cluster_barrier_wait() { __waste_cluster_wait(); }
__WASTE_DEVICE void __threadfence_cluster() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }

__WASTE_DEVICE unsigned __cluster_query_shared_rank(const void *pointer) {
  unsigned offset = static_cast<const char *>(pointer) - __waste_shared_base();
  return __clusterDimIsSpecified() ? offset / __waste_launch_fact(__waste_shared_stride) : 0;
}
/// The result must not derive from `pointer`, or it would be checked against this block's variable.
__WASTE_DEVICE void *__cluster_map_shared_rank(const void *pointer, unsigned rank) {
  unsigned offset = static_cast<const char *>(pointer) - __waste_shared_base();
  unsigned blocks = rank - __cluster_query_shared_rank(pointer);
  return __waste_shared_base() + (offset + blocks * __waste_launch_fact(__waste_shared_stride));
}

__WASTE_DEVICE unsigned __isClusterShared(const void *pointer) {
  return __waste_address_space(pointer) == 1;
}
__WASTE_DEVICE unsigned __isCtaShared(const void *pointer) {
  return __isClusterShared(pointer) &&
         __cluster_query_shared_rank(pointer) == __clusterRelativeBlockRank();
}

#endif
