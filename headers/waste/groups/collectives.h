// Reductions and scans over tiles and coalesced groups.
//
// Values are combined in the same order as on a GPU, so floating-point results have the same bits.
#ifndef WASTE_GROUPS_COLLECTIVES_H
#define WASTE_GROUPS_COLLECTIVES_H

#include "tiles.h"

namespace cooperative_groups {
namespace __v1 {

#define __WASTE_OPERATOR(name, result)                                                             \
  template <class TValue> struct name {                                                            \
    __WASTE_DEVICE TValue operator()(TValue x, TValue y) const { return result; }                  \
  };
__WASTE_OPERATOR(plus, x + y)
__WASTE_OPERATOR(less, y < x ? y : x)
__WASTE_OPERATOR(greater, x < y ? y : x)
__WASTE_OPERATOR(bit_and, (x & y))
__WASTE_OPERATOR(bit_or, x | y)
__WASTE_OPERATOR(bit_xor, x ^ y)
#undef __WASTE_OPERATOR

} // namespace __v1
} // namespace cooperative_groups

namespace __waste {

template <unsigned tile_size>
__WASTE_DEVICE cooperative_groups::thread_block_tile<tile_size> tileOfWarp() {
  return cooperative_groups::tiled_partition<tile_size>(cooperative_groups::this_thread_block());
}

/// Steps that would reach past the group's start change nothing, so `limit` may exceed its size.
template <unsigned limit, class TGroup, class TValue, class TCombine>
__WASTE_DEVICE TValue scanByDoubling(const TGroup &group, TValue value, TCombine &combine) {
#pragma unroll
  for (unsigned distance = 1; distance < limit; distance *= 2) {
    TValue earlier = group.shfl_up(value, distance);
    if (distance <= group.thread_rank())
      value = combine(value, earlier);
  }
  return value;
}

template <class TValue, class TCombine>
__WASTE_DEVICE TValue scanOver(const cooperative_groups::coalesced_group &group, TValue value,
                               TCombine &combine) {
  return scanByDoubling<32>(group, value, combine);
}

template <unsigned tile_size, class TValue, class TCombine>
__WASTE_DEVICE TValue scanOver(const Tile<tile_size, false> &tile, TValue value,
                               TCombine &combine) {
  return scanByDoubling<tile_size>(tile, value, combine);
}

template <unsigned tile_size, class TValue, class TCombine>
__WASTE_DEVICE TValue scanOver(const Tile<tile_size, true> &tile, TValue value, TCombine &combine) {
  value = scanOver(tileOfWarp<32>(), value, combine);
  auto warps = tileOfWarp<tile_size / 32>();
  TValue totals = scanOver(warps, exchangeBetweenWarps<tile_size>(value, 31), combine);
  unsigned warp = tile.thread_rank() / 32;
  TValue earlier = warps.shfl(totals, warp - 1);
  return warp == 0 ? value : TValue(combine(earlier, value));
}

/// The value of the thread one rank below. The first thread keeps its own.
template <class TGroup, class TValue>
__WASTE_DEVICE auto fromPrevious(const TGroup &group, TValue value)
    -> decltype(group.shfl_up(value, 1)) {
  return group.shfl_up(value, 1);
}

template <unsigned tile_size, class TValue>
__WASTE_DEVICE TValue fromPrevious(const Tile<tile_size, true> &tile, TValue value) {
  TValue within = tileOfWarp<32>().shfl_up(value, 1);
  TValue across = tileOfWarp<tile_size / 32>().shfl(exchangeBetweenWarps<tile_size>(value, 31),
                                                    tile.thread_rank() / 32 - 1);
  return __waste_lane() == 0 && tile.thread_rank() != 0 ? across : within;
}

template <unsigned tile_size, class TValue, class TCombine>
__WASTE_DEVICE TValue reduceOver(const Tile<tile_size, false> &tile, TValue value,
                                 TCombine &combine) {
#pragma unroll
  for (unsigned flipped = tile_size / 2; flipped != 0; flipped /= 2)
    value = combine(value, tile.shfl_xor(value, flipped));
  return value;
}

template <unsigned tile_size, class TValue, class TCombine>
__WASTE_DEVICE TValue reduceOver(const Tile<tile_size, true> &, TValue value, TCombine &combine) {
  TValue totals = exchangeBetweenWarps<tile_size>(reduceOver(tileOfWarp<32>(), value, combine), 0);
  return reduceOver(tileOfWarp<tile_size / 32>(), totals, combine);
}

template <class TValue, class TCombine>
__WASTE_DEVICE TValue reduceOver(const cooperative_groups::coalesced_group &group, TValue value,
                                 TCombine &combine) {
  // Voting shows the vectorizer that the lanes do not part here.
  if (__any_sync(__activemask(), group.size() == 32))
    return reduceOver(tileOfWarp<32>(), value, combine);
  return group.shfl(scanOver(group, value, combine), group.size() - 1);
}

/// Combines a value into a cuda::atomic or cuda::atomic_ref, and returns what that held.
template <class TAtomic, class TValue, class TCombine>
__WASTE_DEVICE TValue combineInto(TAtomic &total, TValue value, TCombine &combine) {
  if constexpr (__is_same(__remove_cv(TCombine), cooperative_groups::plus<TValue>))
    return total.fetch_add(value);
  TValue old = total.load();
  while (!total.compare_exchange_weak(old, combine(old, value))) {
  }
  return old;
}

} // namespace __waste

#endif
