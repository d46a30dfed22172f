// Integer operations that are single instructions on a GPU.
#ifndef WASTE_OPS_INTEGER_H
#define WASTE_OPS_INTEGER_H

#include "../inline.h"

namespace __waste {

__WASTE_HOST_DEVICE unsigned long long joinWords(unsigned low, unsigned high) {
  return static_cast<unsigned long long>(high) << 32 | low;
}

__WASTE_HOST_DEVICE int multiplyHigh(int x, int y) { return static_cast<int>(1ll * x * y >> 32); }

__WASTE_HOST_DEVICE unsigned multiplyHigh(unsigned x, unsigned y) {
  return static_cast<unsigned>(1ull * x * y >> 32);
}

/// Long multiplication in 32-bit digits, which vector units have.
__WASTE_HOST_DEVICE unsigned long long multiplyHigh(unsigned long long x, unsigned long long y) {
  const unsigned long long digit = 0xffffffff;
  unsigned long long lowest = (x & digit) * (y & digit);
  unsigned long long first_middle = (x >> 32) * (y & digit) + (lowest >> 32);
  unsigned long long second_middle = (x & digit) * (y >> 32) + (first_middle & digit);
  return (x >> 32) * (y >> 32) + (first_middle >> 32) + (second_middle >> 32);
}

__WASTE_HOST_DEVICE long long multiplyHigh(long long x, long long y) {
  // Read as unsigned, a negative factor is 2^64 too large.
  unsigned long long ux = x, uy = y;
  return static_cast<long long>(multiplyHigh(ux, uy) - (x < 0 ? uy : 0) - (y < 0 ? ux : 0));
}

/// The `width` bits from `offset` up, with their sign if TWord has one. They must lie in the word.
template <class TWord>
__WASTE_HOST_DEVICE TWord bitField(TWord word, unsigned offset, unsigned width) {
  return static_cast<TWord>(static_cast<unsigned>(word) << (32 - offset - width)) >> (32 - width);
}

template <class TWord> __WASTE_HOST_DEVICE TWord multiply24(TWord x, TWord y) {
  return static_cast<TWord>(static_cast<unsigned>(bitField(x, 0, 24)) * bitField(y, 0, 24));
}

template <class TWord> __WASTE_HOST_DEVICE TWord averageDown(TWord x, TWord y) {
  return (x & y) + ((x ^ y) >> 1);
}

template <class TWord> __WASTE_HOST_DEVICE TWord averageUp(TWord x, TWord y) {
  return (x | y) - ((x ^ y) >> 1);
}

template <class TWord> __WASTE_HOST_DEVICE unsigned absoluteDifference(TWord x, TWord y) {
  unsigned difference = static_cast<unsigned>(x) - static_cast<unsigned>(y);
  return x < y ? -difference : difference;
}

/// Adds to `sum` the products of the parts of x, each `width` bits wide, with the low bytes of y.
template <unsigned width, class TWord>
__WASTE_HOST_DEVICE TWord dotProduct(TWord x, TWord y, TWord sum) {
  unsigned total = sum;
  total +=
      bitField(x, 0, width) * bitField(y, 0, 8) + bitField(x, width, width) * bitField(y, 8, 8);
  if (width == 8)
    total += bitField(x, 16, 8) * bitField(y, 16, 8) + bitField(x, 24, 8) * bitField(y, 24, 8);
  return static_cast<TWord>(total);
}

__WASTE_HOST_DEVICE unsigned selectByte(unsigned low, unsigned high, unsigned selector) {
  return ((selector & 4 ? high : low) >> 8 * (selector & 3)) & 0xff;
}

/// The low three bits of each of the selector's four nibbles name one of the eight bytes.
__WASTE_HOST_DEVICE unsigned permuteBytes(unsigned low, unsigned high, unsigned selector) {
  return selectByte(low, high, selector) | selectByte(low, high, selector >> 4) << 8 |
         selectByte(low, high, selector >> 8) << 16 | selectByte(low, high, selector >> 12) << 24;
}

/// The high word of high:low after a shift of at most 32.
__WASTE_HOST_DEVICE unsigned funnelShiftLeft(unsigned low, unsigned high, unsigned shift) {
  return shift == 32 ? low : high << (shift & 31) | low >> 1 >> (~shift & 31);
}

/// The low word of high:low after a shift of at most 32.
__WASTE_HOST_DEVICE unsigned funnelShiftRight(unsigned low, unsigned high, unsigned shift) {
  return shift == 32 ? high : low >> (shift & 31) | high << 1 << (~shift & 31);
}

/// The position of the |offset|-th set bit, counting up or down from `base` and including it, or
/// ~0u if there is none. An offset of 0 looks at `base` alone.
__WASTE_HOST_DEVICE unsigned findNthSetBit(unsigned bits, unsigned base, int offset) {
  if (offset == 0)
    return base < 32 && (bits >> base & 1) ? base : ~0u;
  int direction = offset > 0 ? 1 : -1;
  for (unsigned position = base; position < 32; position += direction) {
    if (bits >> position & 1)
      offset -= direction;
    if (offset == 0)
      return position;
  }
  return ~0u;
}

/// What atomicInc stores: it counts from 0 to the limit and starts again.
__WASTE_HOST_DEVICE unsigned wrappingIncrement(unsigned old, unsigned limit) {
  return old >= limit ? 0 : old + 1;
}

__WASTE_HOST_DEVICE unsigned wrappingDecrement(unsigned old, unsigned limit) {
  return old - 1 >= limit ? limit : old - 1;
}

} // namespace __waste

#endif
