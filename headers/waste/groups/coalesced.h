// Groups of any lanes of a warp, and the partitions that are decided at run time.
#ifndef WASTE_GROUPS_COALESCED_H
#define WASTE_GROUPS_COALESCED_H

#include "launch_groups.h"

namespace cooperative_groups {
namespace __v1 {

class coalesced_group : public thread_group {
public:
  __WASTE_DEVICE void sync() const { __syncwarp(lanes); }
  __WASTE_DEVICE unsigned num_threads() const { return __builtin_popcount(lanes); }
  __WASTE_DEVICE unsigned size() const { return num_threads(); }
  __WASTE_DEVICE unsigned thread_rank() const { return __waste::rankAmong(lanes, __waste_lane()); }
  __WASTE_DEVICE unsigned meta_group_rank() const { return place; }
  __WASTE_DEVICE unsigned meta_group_size() const { return siblings; }

  template <class TValue> __WASTE_DEVICE TValue shfl(TValue value, unsigned rank) const {
    unsigned source = __waste::laneOfRank(lanes, num_threads() == 32 ? rank % 32 : rank);
    return __waste::shuffleAny(lanes, value, source < 32 ? source : __waste_lane());
  }
  template <class TValue> __WASTE_DEVICE TValue shfl_up(TValue value, unsigned distance) const {
    return shfl(value, thread_rank() - (distance <= thread_rank() ? distance : 0));
  }
  template <class TValue> __WASTE_DEVICE TValue shfl_down(TValue value, unsigned distance) const {
    return shfl(value, thread_rank() + (distance < size() - thread_rank() ? distance : 0));
  }

  __WASTE_DEVICE int any(int vote) const { return __any_sync(lanes, vote); }
  __WASTE_DEVICE int all(int vote) const { return __all_sync(lanes, vote); }
  __WASTE_DEVICE unsigned ballot(int vote) const {
    return __waste::ranksOf(lanes, __ballot_sync(lanes, vote));
  }

  template <class TValue> __WASTE_DEVICE unsigned match_any(TValue value) const {
    return __waste::ranksOf(lanes, __waste::peersOf(lanes, value));
  }
  template <class TValue> __WASTE_DEVICE unsigned match_all(TValue value, int &all_equal) const {
    all_equal = __waste::peersOf(lanes, value) == __waste::members(lanes);
    return all_equal ? __waste::lanesBelow(num_threads()) : 0;
  }

protected:
  friend __waste::Groups;
  __WASTE_DEVICE coalesced_group(unsigned lanes, unsigned place, unsigned siblings)
      : thread_group(Kind::Lanes, lanes), place(place), siblings(siblings) {}

private:
  unsigned place, siblings;
};

__WASTE_DEVICE coalesced_group coalesced_threads() {
  return __waste::Groups::make<coalesced_group>(__activemask(), 0, 1);
}

/// Cuts any group into runs of `tile_size` ranks, a power of two up to 32.
__WASTE_DEVICE coalesced_group tiled_partition(const thread_group &parent, unsigned tile_size) {
  using namespace __waste;
  if (tile_size - 1 > 31 || (tile_size & (tile_size - 1)) != 0)
    __waste_trap();
  unsigned rank, size, lanes;
  if (Groups::isWithinWarp(parent)) {
    unsigned members = Groups::lanesOf(parent);
    rank = parent.thread_rank(), size = parent.size();
    unsigned first = rank & -tile_size;
    lanes = members & ~lanesBelow(laneOfRank(members, first)) &
            lanesBelow(laneOfRank(members, first + tile_size));
  } else {
    rank = thread_block::thread_rank(), size = thread_block::size();
    unsigned remaining = size - (rank & -tile_size);
    lanes = lanesBelow(remaining < tile_size ? remaining : tile_size)
            << (__waste_lane() & -tile_size);
  }
  return Groups::make<coalesced_group>(lanes, rank / tile_size, (size + tile_size - 1) / tile_size);
}

template <class TLabel>
__WASTE_DEVICE coalesced_group labeled_partition(const coalesced_group &parent, TLabel label) {
  using namespace __waste;
  unsigned peers = peersOf(Groups::lanesOf(parent), label);
  unsigned leaders = __ballot_sync(Groups::lanesOf(parent), __waste_lane() == firstLane(peers));
  return Groups::make<coalesced_group>(peers, rankAmong(leaders, firstLane(peers)),
                                       __builtin_popcount(leaders));
}

__WASTE_DEVICE coalesced_group binary_partition(const coalesced_group &parent, bool side) {
  using namespace __waste;
  unsigned all = Groups::lanesOf(parent), ones = __ballot_sync(all, side);
  bool is_split = ones != 0 && ones != all;
  return Groups::make<coalesced_group>(side ? ones : all ^ ones, is_split && side, 1 + is_split);
}

} // namespace __v1
} // namespace cooperative_groups

#endif
