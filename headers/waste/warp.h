// Warp votes, shuffles, matches and reductions, all built on one ballot and one 32-bit shuffle.
//
// Every lane takes the same path through these functions whatever its mask and value, so they add
// no divergence to vector code. The old forms without _sync act on the lanes that are active.
#ifndef WASTE_WARP_H
#define WASTE_WARP_H

#include "ops/floating.h"
#include "ops/integer.h"
#include "ops/shuffle.h"

#include "primitives.h"

__WASTE_DEVICE unsigned __activemask() { return __waste_active_mask(); }
__WASTE_DEVICE void __syncwarp(unsigned mask = 0xffffffff) { __waste_ballot(mask, 0); }

__WASTE_DEVICE unsigned __ballot_sync(unsigned mask, int vote) {
  return __waste_ballot(mask, vote != 0);
}
__WASTE_DEVICE int __any_sync(unsigned mask, int vote) { return __ballot_sync(mask, vote) != 0; }
__WASTE_DEVICE int __all_sync(unsigned mask, int vote) { return __ballot_sync(mask, !vote) == 0; }
__WASTE_DEVICE int __uni_sync(unsigned mask, int vote) {
  int unanimous_yes = __all_sync(mask, vote);
  int unanimous_no = __all_sync(mask, !vote);
  return unanimous_yes | unanimous_no;
}

__WASTE_REPLACEABLE __WASTE_DEVICE unsigned __ballot(int vote) {
  return __ballot_sync(__activemask(), vote);
}
__WASTE_REPLACEABLE __WASTE_DEVICE int __any(int vote) { return __any_sync(__activemask(), vote); }
__WASTE_REPLACEABLE __WASTE_DEVICE int __all(int vote) { return __all_sync(__activemask(), vote); }
__WASTE_REPLACEABLE __WASTE_DEVICE unsigned ballot(bool vote) { return __ballot(vote); }
__WASTE_REPLACEABLE __WASTE_DEVICE bool any(bool vote) { return __any(vote); }
__WASTE_REPLACEABLE __WASTE_DEVICE bool all(bool vote) { return __all(vote); }

namespace __waste {

template <class TValue>
__WASTE_DEVICE TValue shuffle(unsigned mask, TValue value, unsigned source) {
  if constexpr (sizeof(value) == 4) {
    return bitCast<TValue>(__waste_shuffle(mask, bitCast<unsigned>(value), source));
  } else {
    auto bits = bitCast<unsigned long long>(value);
    unsigned low = __waste_shuffle(mask, static_cast<unsigned>(bits), source);
    unsigned high = __waste_shuffle(mask, static_cast<unsigned>(bits >> 32), source);
    return bitCast<TValue>(joinWords(low, high));
  }
}

/// The lanes of the mask that exist and have not finished.
__WASTE_DEVICE unsigned members(unsigned mask) { return __waste_ballot(mask, 1); }

/// 32 if there is none.
__WASTE_DEVICE unsigned firstLane(unsigned lanes) { return __builtin_ctzg(lanes, 32); }

/// Bit by bit, drops the lanes that differ from this one.
template <class TValue> __WASTE_DEVICE unsigned matchAny(unsigned mask, TValue value) {
  unsigned peers = members(mask);
  if constexpr (sizeof(value) == 4) {
    for (unsigned position = 0; position < 32; ++position) {
      unsigned bit = bitCast<unsigned>(value) >> position & 1;
      unsigned ones = __waste_ballot(mask, bit);
      peers &= bit ? ones : ~ones;
    }
  } else {
    auto bits = bitCast<unsigned long long>(value);
    peers &= matchAny(mask, static_cast<unsigned>(bits));
    peers &= matchAny(mask, static_cast<unsigned>(bits >> 32));
  }
  return peers;
}

template <class TValue>
__WASTE_DEVICE unsigned matchAll(unsigned mask, TValue value, int *all_equal) {
  unsigned lanes = members(mask);
  TValue first = shuffle(mask, value, firstLane(lanes));
  bool equal;
  if constexpr (sizeof(value) == 4)
    equal = bitCast<unsigned>(value) == bitCast<unsigned>(first);
  else
    equal = bitCast<unsigned long long>(value) == bitCast<unsigned long long>(first);
  int unanimous = __all_sync(mask, equal);
  *all_equal = unanimous;
  return unanimous ? lanes : 0;
}

/// A mask may have holes, so the members form a linked list. In each round a lane takes in what
/// its successor has gathered and skips to that lane's successor, until the first has everything.
template <class TValue, class TCombine>
__WASTE_DEVICE TValue reduce(unsigned mask, TValue value, TCombine combine) {
  unsigned lane = __waste_lane();
  unsigned lanes = members(mask);
  unsigned successor = firstLane(lanes & (~1u << lane));
  for (unsigned gathered = 1; gathered < 32; gathered *= 2) {
    bool is_last = successor == 32;
    unsigned source = is_last ? lane : successor;
    TValue combined = combine(value, shuffle(mask, value, source));
    value = is_last ? value : combined;
    successor = shuffle(mask, successor, source);
  }
  return shuffle(mask, value, firstLane(lanes));
}

} // namespace __waste

#define __WASTE_SHUFFLE(type, name, operand_type, source)                                          \
  __WASTE_DEVICE type name##_sync(unsigned mask, type value, operand_type operand,                 \
                                  int width = 32) {                                                \
    return __waste::shuffle(mask, value, __waste::source(__waste_lane(), operand, width));         \
  }                                                                                                \
  __WASTE_REPLACEABLE __WASTE_DEVICE type name(type value, operand_type operand, int width = 32) { \
    return name##_sync(__activemask(), value, operand, width);                                     \
  }
#define __WASTE_EXCHANGES(type)                                                                    \
  __WASTE_SHUFFLE(type, __shfl, int, indexedSource)                                                \
  __WASTE_SHUFFLE(type, __shfl_up, unsigned, upSource)                                             \
  __WASTE_SHUFFLE(type, __shfl_down, unsigned, downSource)                                         \
  __WASTE_SHUFFLE(type, __shfl_xor, int, butterflySource)                                          \
  __WASTE_REPLACEABLE __WASTE_DEVICE unsigned __match_any_sync(unsigned mask, type value) {        \
    return __waste::matchAny(mask, value);                                                         \
  }                                                                                                \
  __WASTE_REPLACEABLE __WASTE_DEVICE unsigned __match_all_sync(unsigned mask, type value,          \
                                                               int *all_equal) {                   \
    return __waste::matchAll(mask, value, all_equal);                                              \
  }
__WASTE_EXCHANGES(int)
__WASTE_EXCHANGES(unsigned)
__WASTE_EXCHANGES(long)
__WASTE_EXCHANGES(unsigned long)
__WASTE_EXCHANGES(long long)
__WASTE_EXCHANGES(unsigned long long)
__WASTE_EXCHANGES(float)
__WASTE_EXCHANGES(double)
#undef __WASTE_SHUFFLE
#undef __WASTE_EXCHANGES

#define __WASTE_REDUCTION(type, name, result)                                                      \
  __WASTE_REPLACEABLE __WASTE_DEVICE type __reduce_##name##_sync(unsigned mask, type value) {      \
    return __waste::reduce(mask, value, [](type x, type y) -> type { return result; });            \
  }
__WASTE_REDUCTION(int, add, static_cast<unsigned>(x) + y)
__WASTE_REDUCTION(int, min, x < y ? x : y)
__WASTE_REDUCTION(int, max, x > y ? x : y)
__WASTE_REDUCTION(unsigned, add, x + y)
__WASTE_REDUCTION(unsigned, min, x < y ? x : y)
__WASTE_REDUCTION(unsigned, max, x > y ? x : y)
__WASTE_REDUCTION(unsigned, and, (x & y))
__WASTE_REDUCTION(unsigned, or, x | y)
__WASTE_REDUCTION(unsigned, xor, x ^ y)
#undef __WASTE_REDUCTION

#endif
