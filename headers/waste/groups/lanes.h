// What the groups within a warp are made of: sets of lanes, and shuffles of any small type.
#ifndef WASTE_GROUPS_LANES_H
#define WASTE_GROUPS_LANES_H

#include "../clusters.h"
#include "../warp.h"

namespace __waste {

constexpr unsigned whole_warp = 0xffffffff;

__WASTE_DEVICE unsigned rankInBlock() { return rankOf(threadIdx, blockDim); }

/// Subtracting the lane shows the vectorizer that the result is the same throughout a warp.
__WASTE_DEVICE unsigned warpInBlock() { return (rankInBlock() - __waste_lane()) / 32; }

/// Lanes 0 to count - 1, for a count of at most 32.
__WASTE_DEVICE unsigned lanesBelow(unsigned count) {
  return count < 32 ? (1u << count) - 1 : whole_warp;
}

__WASTE_DEVICE unsigned rankAmong(unsigned members, unsigned lane) {
  return __builtin_popcount(members & lanesBelow(lane));
}

/// The inverse of rankAmong, by bisection. 32 if there are too few members.
__WASTE_DEVICE unsigned laneOfRank(unsigned members, unsigned rank) {
  unsigned lane = 0;
#pragma unroll
  for (unsigned step = 16; step != 0; step /= 2)
    lane += rankAmong(members, lane + step) <= rank ? step : 0;
  return rank < rankAmong(members, 32) ? lane : 32;
}

/// Renumbers some of the members from their lanes to their ranks.
__WASTE_DEVICE unsigned ranksOf(unsigned members, unsigned lanes) {
  unsigned ranks = 0;
  for (; lanes != 0; lanes &= lanes - 1)
    ranks |= 1u << rankAmong(members, firstLane(lanes));
  return ranks;
}

/// A value's bytes, in the units that a warp exchanges.
template <class TValue> struct Words {
  static_assert(__is_trivially_copyable(TValue),
                "a group can exchange only trivially copyable types");
  static constexpr unsigned count = (sizeof(TValue) + 3) / 4;
  unsigned at[count];

  static __WASTE_DEVICE Words of(const TValue &value) {
    Words words = {};
    __builtin_memcpy(words.at, &value, sizeof(TValue));
    return words;
  }
  __WASTE_DEVICE TValue value() const {
    struct {
      char bytes[sizeof(TValue)];
    } exact;
    __builtin_memcpy(&exact, at, sizeof(TValue));
    return __builtin_bit_cast(TValue, exact);
  }
};

template <class TValue>
__WASTE_DEVICE TValue shuffleAny(unsigned members, const TValue &value, unsigned source) {
  Words<TValue> words = Words<TValue>::of(value);
#pragma unroll
  for (unsigned index = 0; index < words.count; ++index)
    words.at[index] = __waste_shuffle(members, words.at[index], source);
  return words.value();
}

/// The members whose value has the same bits as this lane's.
template <class TValue> __WASTE_DEVICE unsigned peersOf(unsigned members, const TValue &value) {
  Words<TValue> words = Words<TValue>::of(value);
  unsigned peers = members;
#pragma unroll
  for (unsigned index = 0; index < words.count; ++index)
    peers &= matchAny(members, words.at[index]);
  return peers;
}

/// Tiles wider than a warp meet at barriers past the 16 that programs can name. Numbered as in a
/// binary heap, no two tiles of any size share one.
__WASTE_DEVICE void syncWideTile(unsigned tile_size) {
  __waste_named_barrier(16 + 1024 / tile_size + warpInBlock() / (tile_size / 32), tile_size, 0);
}

/// Each warp of a wide tile offers the value of its lane `offering`. Lane i receives that of the
/// tile's warp i, modulo the number of warps.
template <unsigned tile_size, class TValue>
__WASTE_DEVICE TValue exchangeBetweenWarps(const TValue &value, unsigned offering) {
  constexpr unsigned warps = tile_size / 32;
  __shared__ Words<TValue> offers[32];
  if (__waste_lane() == offering)
    offers[warpInBlock()] = Words<TValue>::of(value);
  syncWideTile(tile_size);
  Words<TValue> received = offers[warpInBlock() / warps * warps + __waste_lane() % warps];
  syncWideTile(tile_size);
  return received.value();
}

} // namespace __waste

#endif
