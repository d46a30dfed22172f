// Tiles whose size is known at compile time, which makes most of their shuffles constant.
#ifndef WASTE_GROUPS_TILES_H
#define WASTE_GROUPS_TILES_H

#include "coalesced.h"

namespace __waste {

template <unsigned tile_size, bool is_wide = (tile_size > 32)>
class Tile : public cooperative_groups::coalesced_group {
public:
  static __WASTE_DEVICE void sync() { __syncwarp(mask()); }
  static __WASTE_DEVICE unsigned thread_rank() { return __waste_lane() % tile_size; }

  template <class TValue> __WASTE_DEVICE TValue shfl(TValue value, int rank) const {
    return shuffleAny(mask(), value, indexedSource(__waste_lane(), rank, tile_size));
  }
  template <class TValue> __WASTE_DEVICE TValue shfl_up(TValue value, unsigned distance) const {
    return shuffleAny(mask(), value, upSource(__waste_lane(), distance, tile_size));
  }
  template <class TValue> __WASTE_DEVICE TValue shfl_down(TValue value, unsigned distance) const {
    return shuffleAny(mask(), value, downSource(__waste_lane(), distance, tile_size));
  }
  template <class TValue> __WASTE_DEVICE TValue shfl_xor(TValue value, unsigned flipped) const {
    return shuffleAny(mask(), value, butterflySource(__waste_lane(), flipped, tile_size));
  }

  __WASTE_DEVICE int any(int vote) const { return __any_sync(mask(), vote); }
  __WASTE_DEVICE int all(int vote) const { return __all_sync(mask(), vote); }
  __WASTE_DEVICE unsigned ballot(int vote) const { return __ballot_sync(mask(), vote) >> start(); }
  template <class TValue> __WASTE_DEVICE unsigned match_any(TValue value) const {
    return peersOf(mask(), value) >> start();
  }

protected:
  __WASTE_DEVICE Tile(unsigned place, unsigned siblings)
      : coalesced_group(mask(), place, siblings) {}

private:
  static __WASTE_DEVICE unsigned start() {
    return tile_size == 32 ? 0 : __waste_lane() & -tile_size;
  }
  static __WASTE_DEVICE unsigned mask() { return lanesBelow(tile_size) << start(); }
};

template <unsigned tile_size>
class Tile<tile_size, true> : public cooperative_groups::thread_group {
public:
  static __WASTE_DEVICE void sync() { syncWideTile(tile_size); }
  static __WASTE_DEVICE unsigned thread_rank() {
    return warpInBlock() % (tile_size / 32) * 32 + __waste_lane();
  }
  __WASTE_DEVICE unsigned meta_group_rank() const { return place; }
  __WASTE_DEVICE unsigned meta_group_size() const { return siblings; }

  /// All threads must name the same rank.
  template <class TValue> __WASTE_DEVICE TValue shfl(TValue value, unsigned rank) const {
    return shuffleAny(whole_warp, exchangeBetweenWarps<tile_size>(value, rank % 32), rank / 32);
  }
  __WASTE_DEVICE int any(int vote) const {
    return __any_sync(whole_warp, exchangeBetweenWarps<tile_size>(__any_sync(whole_warp, vote), 0));
  }
  __WASTE_DEVICE int all(int vote) const { return !any(!vote); }

protected:
  __WASTE_DEVICE Tile(unsigned place, unsigned siblings)
      : thread_group(Kind::WideTile, tile_size), place(place), siblings(siblings) {}

private:
  unsigned place, siblings;
};

} // namespace __waste

namespace cooperative_groups {
namespace __v1 {

template <unsigned tile_size, class TParent = void> class thread_block_tile;

template <unsigned tile_size>
class thread_block_tile<tile_size, void> : public __waste::Tile<tile_size> {
  static_assert(tile_size - 1 < 1024 && (tile_size & (tile_size - 1)) == 0,
                "a tile's size must be a power of two, and at most 1024");

public:
  static constexpr __WASTE_HOST_DEVICE unsigned num_threads() { return tile_size; }
  static constexpr __WASTE_HOST_DEVICE unsigned size() { return tile_size; }

protected:
  friend __waste::Groups;
  __WASTE_DEVICE thread_block_tile(unsigned place, unsigned siblings)
      : __waste::Tile<tile_size>(place, siblings) {}
};

template <unsigned tile_size, class TParent>
class thread_block_tile : public thread_block_tile<tile_size, void> {
public:
  static __WASTE_DEVICE unsigned meta_group_rank() {
    // As in warpInBlock, the subtraction makes the result the same throughout a warp.
    return (TParent::thread_rank() - (tile_size >= 32 ? __waste_lane() : 0)) / tile_size;
  }
  static __WASTE_DEVICE unsigned meta_group_size() {
    return (TParent::size() + tile_size - 1) / tile_size;
  }

private:
  friend __waste::Groups;
  __WASTE_DEVICE thread_block_tile()
      : thread_block_tile<tile_size, void>(meta_group_rank(), meta_group_size()) {}
};

template <unsigned tile_size, class TParent>
__WASTE_DEVICE thread_block_tile<tile_size, TParent> tiled_partition(const TParent &) {
  return __waste::Groups::make<thread_block_tile<tile_size, TParent>>();
}

__WASTE_DEVICE thread_block_tile<1> this_thread() {
  return __waste::Groups::make<thread_block_tile<1>>(0, 1);
}

} // namespace __v1
} // namespace cooperative_groups

#endif
