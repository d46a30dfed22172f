// The floating-point formats narrower than float, as raw bits: conversions and arithmetic.
//
// A float holds each of their values exactly, and has more than twice their digits, so that a sum,
// product, quotient or root may be rounded first to float and then to the format. Where two
// roundings could differ from one, the first goes to the odd neighbour, which is never a tie.
#ifndef WASTE_OPS_SMALL_FLOATS_H
#define WASTE_OPS_SMALL_FLOATS_H

#include "rounding.h"

namespace __waste {

enum class Specials { None, Nan, NanAndInfinity };

template <unsigned exponent_width, unsigned fraction_width, Specials specials> struct Format {
  static constexpr unsigned fraction_bits = fraction_width;
  static constexpr unsigned bias = (1u << (exponent_width - 1)) - 1;
  static constexpr unsigned sign = 1u << (exponent_width + fraction_width);
  /// The GPU's one NaN. A format that has none gives its largest number instead.
  static constexpr unsigned nan = sign - 1;
  /// What an overflow gives.
  static constexpr unsigned infinity =
      specials == Specials::NanAndInfinity ? sign - (1u << fraction_width) : nan;
  static constexpr unsigned largest = infinity - (specials != Specials::None);
  static constexpr bool has_infinity = specials == Specials::NanAndInfinity;
};

using Half = Format<5, 10, Specials::NanAndInfinity>;
using Bfloat16 = Format<8, 7, Specials::NanAndInfinity>;
using Tf32 = Format<8, 10, Specials::NanAndInfinity>; ///< Kept in the high 19 bits of a float.
using E5M2 = Format<5, 2, Specials::NanAndInfinity>;
using E4M3 = Format<4, 3, Specials::Nan>;
using E3M2 = Format<3, 2, Specials::None>;
using E2M3 = Format<2, 3, Specials::None>;
using E2M1 = Format<2, 1, Specials::None>;

template <class TFormat> __WASTE_HOST_DEVICE float decodeBits(unsigned bits) {
  const unsigned shift = 23 - TFormat::fraction_bits;
  if (TFormat::bias == 127)
    return bitCast<float>(bits << shift);
  unsigned size = bits & (TFormat::sign - 1);
  unsigned normal = (size << shift) + ((127 - TFormat::bias) << 23);
  float least = bitCast<float>((128 - TFormat::bias - TFormat::fraction_bits) << 23);
  unsigned result = size >> TFormat::fraction_bits ? normal : toBits(float(int(size)) * least);
  result = size > TFormat::largest ? 0x7f800000 : result;
  bool is_nan = size > TFormat::largest + TFormat::has_infinity;
  return bitCast<float>(is_nan ? 0x7fffffff : result | (bits & TFormat::sign ? 1u << 31 : 0));
}

template <class TFormat, class TFloat>
__WASTE_HOST_DEVICE unsigned encodeBits(TFloat x, Rounding mode, bool keep_finite) {
  using Bits = decltype(toBits(x));
  const Bits point = sizeof(x) == 4 ? 23 : 52, one = 1;
  const Bits lowest_normal = (sizeof(x) == 4 ? 128 : 1024) - TFormat::bias;
  Bits size = toBits(x) << 1 >> 1, infinite = toBits(TFloat(__builtin_inff()));
  bool negative = hasSignBit(x);

  // Rebias the exponent. A denormal result keeps only the significand, and loses more of it.
  Bits exponent = size >> point ? size >> point : 1;
  Bits kept_exponent = exponent < lowest_normal ? exponent : lowest_normal;
  Bits aligned = size - ((kept_exponent - 1) << point);
  Bits dropped = point - TFormat::fraction_bits + lowest_normal - kept_exponent;
  dropped = dropped < point + 2 ? dropped : point + 2;

  bool to_nearest = mode == Rounding::ToNearest;
  bool outward = mode == (negative ? Rounding::Downward : Rounding::Upward);
  Bits lost = (one << dropped) - 1;
  Bits carry = to_nearest ? lost / 2 + (aligned >> dropped & 1) : outward ? lost : 0;
  Bits rounded = (aligned + carry) >> dropped;

  bool may_overflow = (to_nearest | outward | (size == infinite)) & !keep_finite;
  Bits limit = TFormat::largest + (may_overflow ? TFormat::infinity - TFormat::largest : 0);
  unsigned result = unsigned(rounded < limit ? rounded : limit) + negative * TFormat::sign;

  // Only from a double does a NaN keep its sign and payload.
  unsigned payload = unsigned(size >> (point - TFormat::fraction_bits)) & TFormat::nan;
  bool keeps_payload = sizeof(x) == 8 && TFormat::has_infinity && !keep_finite;
  unsigned nan = keeps_payload
                     ? payload | 1u << (TFormat::fraction_bits - 1) | negative * TFormat::sign
                     : TFormat::nan + 0;
  return size > infinite ? nan : result;
}

} // namespace __waste

// In kernels, the compiler replaces these two with the CPU's own conversions if it has them.
extern "C" __WASTE_HOST_DEVICE float __waste_from_half(unsigned bits) {
  return __waste::decodeBits<__waste::Half>(bits);
}
extern "C" __WASTE_HOST_DEVICE unsigned __waste_to_half(float x) {
  return __waste::encodeBits<__waste::Half>(x, __waste::Rounding::ToNearest, false);
}

namespace __waste {

template <class TFormat> __WASTE_HOST_DEVICE float decode(unsigned bits) {
  return decodeBits<TFormat>(bits);
}
template <> __WASTE_HOST_DEVICE float decode<Half>(unsigned bits) {
  return __waste_from_half(bits);
}

/// Takes a float or a double. With `keep_finite`, infinities too become the largest number.
template <class TFormat, class TFloat>
__WASTE_HOST_DEVICE unsigned encode(TFloat x, Rounding mode, bool keep_finite = false) {
  return encodeBits<TFormat>(x, mode, keep_finite);
}

template <class TFormat, class TFloat> __WASTE_HOST_DEVICE unsigned encode(TFloat x) {
  return encodeBits<TFormat>(x, Rounding::ToNearest, false);
}
template <> __WASTE_HOST_DEVICE unsigned encode<Half, float>(float x) { return __waste_to_half(x); }

template <class TFormat, class TInteger>
__WASTE_HOST_DEVICE unsigned encodeInteger(TInteger x, Rounding mode) {
  float below = fromInteger<float>(x, Rounding::Downward);
  float odd = toBits(below) & 1 ? below : fromInteger<float>(x, Rounding::Upward);
  return encode<TFormat>(odd, mode);
}

/// Saturates, in host code too. As on a GPU, NaN gives 0, or the top bit of a 64-bit integer.
template <class TInteger, class TFormat>
__WASTE_HOST_DEVICE TInteger decodeInteger(unsigned bits, Rounding mode) {
  const bool is_signed = TInteger(-1) < TInteger(1);
  const unsigned long long top = 1ull << (8 * sizeof(TInteger) - 1);
  const TInteger lowest = TInteger(is_signed ? top : 0);
  float x = roundToIntegral(decode<TFormat>(bits), mode);
  if (__builtin_isnan(x))
    return TInteger(sizeof(TInteger) == 8 ? top : 0);
  if (x >= float(top) * (is_signed ? 1 : 2))
    return TInteger(~lowest);
  return x > float(lowest) ? TInteger(x) : lowest;
}

/// x + y rounded to odd.
template <class TFloat> __WASTE_HOST_DEVICE TFloat stickySum(TFloat x, TFloat y) {
  __WASTE_NO_CONTRACTION
  TFloat error = sumError(x, y);
  bool inexact = magnitude(error) > 0;
  bool rounded_outward = inexact & (hasSignBit(error) != hasSignBit(x + y));
  return bitCast<TFloat>((toBits(x + y) - rounded_outward) | inexact);
}

/// x * y + z with one rounding. The product of two bfloat16s needs the range of a double.
template <class TFormat>
__WASTE_HOST_DEVICE unsigned fusedBits(unsigned x, unsigned y, unsigned z) {
  __WASTE_NO_CONTRACTION
  float first = decode<TFormat>(x), second = decode<TFormat>(y), addend = decode<TFormat>(z);
  if (TFormat::bias < 127)
    return encode<TFormat>(stickySum(first * second, addend));
  double sum = stickySum<double>(double(first) * second, addend);
  return __builtin_isnan(sum) ? TFormat::nan + 0 : encode<TFormat>(sum);
}

template <class TFormat> __WASTE_HOST_DEVICE bool isNanBits(unsigned bits) {
  return (bits & (TFormat::sign - 1)) > TFormat::infinity;
}

/// The larger or smaller of two, with -0 below +0. A number wins over a NaN unless `nan_wins`.
template <class TFormat>
__WASTE_HOST_DEVICE unsigned extremeBits(unsigned x, unsigned y, bool larger, bool nan_wins) {
  bool x_is_nan = isNanBits<TFormat>(x), y_is_nan = isNanBits<TFormat>(y);
  bool x_is_larger = (x | y) & TFormat::sign ? x < y : x > y;
  unsigned chosen = y_is_nan | (!x_is_nan & (x_is_larger == larger)) ? x : y;
  return (nan_wins ? x_is_nan | y_is_nan : x_is_nan & y_is_nan) ? unsigned(TFormat::nan) : chosen;
}

/// Rounds to tf32, with ties away from zero.
__WASTE_HOST_DEVICE float roundToTf32(float x) {
  return bitCast<float>((toBits(x) + (__builtin_isfinite(x) ? 0x1000 : 0)) & ~0x1fffu);
}

/// E8M0 is a power of two alone, from 2^-127 to 2^127, or NaN for 255.
__WASTE_HOST_DEVICE float decodeScale(unsigned bits) {
  return bitCast<float>(bits == 255 ? 0x7fff0000 : bits == 0 ? 1u << 22 : bits << 23);
}

/// Ignores the sign. Any mode but Upward rounds toward zero.
__WASTE_HOST_DEVICE unsigned encodeScale(double x, Rounding mode, bool keep_finite) {
  unsigned long long carry = mode == Rounding::Upward ? (1ull << 52) - 1 : 0;
  int exponent = int((toBits(magnitude(x)) + carry) >> 52) - (1023 - 127);
  int limit = keep_finite && !__builtin_isnan(x) ? 254 : 255;
  return exponent < 0 ? 0 : exponent < limit ? exponent : limit;
}

} // namespace __waste

#endif
