// Operations on the bytes or halves of a word, each by itself.
#ifndef WASTE_OPS_PACKED_H
#define WASTE_OPS_PACKED_H

#include "../inline.h"

namespace __waste {

enum class Packed {
  Sum,
  Difference,
  Distance,
  RoundedMean,
  MeanDown,
  Larger,
  Smaller,
  Equal,
  Unequal,
  Above,
  AtLeast,
  Below,
  AtMost
};

__WASTE_HOST_DEVICE int combineParts(Packed operation, int x, int y) {
  switch (operation) {
  case Packed::Sum:
    return x + y;
  case Packed::Difference:
    return x - y;
  case Packed::Distance:
    return x < y ? y - x : x - y;
  case Packed::RoundedMean:
    return (x + y + (x + y >= 0)) >> 1;
  case Packed::MeanDown:
    return (x + y) >> 1;
  case Packed::Larger:
    return x > y ? x : y;
  case Packed::Smaller:
    return x < y ? x : y;
  case Packed::Equal:
    return x == y;
  case Packed::Unequal:
    return x != y;
  case Packed::Above:
    return x > y;
  case Packed::AtLeast:
    return x >= y;
  case Packed::Below:
    return x < y;
  default:
    return x <= y;
  }
}

/// TPart gives the width and signedness of the parts. A result that does not fit wraps or clamps.
template <class TPart>
__WASTE_HOST_DEVICE unsigned eachPart(Packed operation, unsigned x, unsigned y,
                                      bool clamps = false) {
  const int width = 8 * sizeof(TPart), ones = (1 << width) - 1;
  const int lowest = TPart(-1) < 0 ? -(1 << (width - 1)) : 0, highest = lowest + ones;
  unsigned word = 0;
  for (int shift = 0; shift < 32; shift += width) {
    int part = combineParts(operation, TPart(x >> shift), TPart(y >> shift));
    if (clamps)
      part = part < lowest ? lowest : part > highest ? highest : part;
    word |= unsigned(part & ones) << shift;
  }
  return word;
}

template <class TPart> __WASTE_HOST_DEVICE unsigned sumOfDistances(unsigned x, unsigned y) {
  unsigned sum = 0;
  for (unsigned shift = 0; shift < 32; shift += 8 * sizeof(TPart))
    sum += combineParts(Packed::Distance, TPart(x >> shift), TPart(y >> shift));
  return sum;
}

} // namespace __waste

#endif
