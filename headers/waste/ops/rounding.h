// IEEE 754 arithmetic and conversions in all four rounding modes, on a CPU that rounds to nearest.
//
// Changing the CPU's mode would be slow and could not be vectorized. Instead each operation finds
// the nearest result, and the side of it on which the exact result lies. A directed result is then
// the nearest one or its neighbour:
//
//   1.0f + 1e-10f:  nearest 1.0f, exact result above  =>  up: 1.0000001f; down, zero: 1.0f
//
// An overflow is an infinity with the exact result on its inner side, so it needs no case of its
// own. Operations on infinities and NaNs are exact: there every comparison below is false.
#ifndef WASTE_OPS_ROUNDING_H
#define WASTE_OPS_ROUNDING_H

#include "floating.h"

namespace __waste {

/// In the order of cudaRoundMode.
enum class Rounding { ToNearest, TowardZero, Upward, Downward };

/// Where one number lies in relation to another. Neither is set if they are equal or unordered.
struct Ordering {
  bool below, above;
};

template <class TNumber> __WASTE_HOST_DEVICE Ordering compare(TNumber x, TNumber y) {
  return {(x < y), (x > y)};
}

/// Compares the exact x * y with z. A difference that underflows still has its sign, while an exact
/// zero is positive whichever way round it is taken, provided that no addend is -0.
template <class TFloat> __WASTE_HOST_DEVICE Ordering compareProduct(TFloat x, TFloat y, TFloat z) {
  TFloat excess = fused(x, y, 0 - z);
  TFloat shortfall = fused(-x, y, 0 + z);
  bool ordered = !__builtin_isnan(excess);
  return {bool(ordered & hasSignBit(excess)), bool(ordered & hasSignBit(shortfall))};
}

/// What rounding took from x + y, exactly. If the sum overflows, an infinity of the other sign.
template <class TFloat> __WASTE_HOST_DEVICE TFloat sumError(TFloat x, TFloat y) {
  __WASTE_NO_CONTRACTION
  bool x_leads = magnitude(x) >= magnitude(y);
  TFloat leading = x_leads ? x : y;
  TFloat trailing = x_leads ? y : x;
  return trailing - ((x + y) - leading);
}

template <class TFloat>
__WASTE_HOST_DEVICE TFloat redirect(TFloat nearest, Ordering exact, Rounding mode) {
  bool negative = hasSignBit(nearest);
  bool rises =
      exact.above & ((mode == Rounding::Upward) | ((mode == Rounding::TowardZero) & negative));
  bool falls =
      exact.below & ((mode == Rounding::Downward) | ((mode == Rounding::TowardZero) & !negative));
  int step = int(rises) - int(falls);
  return bitCast<TFloat>(toBits(nearest) + (negative ? -step : step));
}

/// Terms that cancel give -0 when rounding down, and +0 otherwise. `negated` is the nearest sum of
/// the negated terms.
template <class TFloat>
__WASTE_HOST_DEVICE TFloat signCancellation(TFloat nearest, TFloat negated, Rounding mode) {
  return mode == Rounding::Downward ? -negated : nearest;
}

template <class TFloat> __WASTE_HOST_DEVICE TFloat add(TFloat x, TFloat y, Rounding mode) {
  __WASTE_NO_CONTRACTION
  TFloat nearest = signCancellation(x + y, -x - y, mode);
  // As sumError, but a comparison cannot be lost when denormals are flushed.
  bool x_leads = magnitude(x) >= magnitude(y);
  return redirect(nearest, compare(x_leads ? y : x, nearest - (x_leads ? x : y)), mode);
}

template <class TFloat> __WASTE_HOST_DEVICE TFloat subtract(TFloat x, TFloat y, Rounding mode) {
  return add(x, -y, mode);
}

template <class TFloat> __WASTE_HOST_DEVICE TFloat multiply(TFloat x, TFloat y, Rounding mode) {
  __WASTE_NO_CONTRACTION
  TFloat nearest = x * y;
  return redirect(nearest, compareProduct(x, y, nearest), mode);
}

template <class TFloat> __WASTE_HOST_DEVICE TFloat divide(TFloat x, TFloat y, Rounding mode) {
  __WASTE_NO_CONTRACTION
  TFloat nearest = x / y;
  // x / y < q just if -q * |y| < -x * sign(y).
  return redirect(nearest, compareProduct(-nearest, magnitude(y), hasSignBit(y) ? x : -x), mode);
}

template <class TFloat> __WASTE_HOST_DEVICE TFloat reciprocal(TFloat x, Rounding mode) {
  return divide(TFloat(1), x, mode);
}

template <class TFloat> __WASTE_HOST_DEVICE TFloat squareRoot(TFloat x, Rounding mode) {
  TFloat nearest = root(x);
  return redirect(nearest, compareProduct(-nearest, nearest, -x), mode);
}

/// Compares x * y with nearest - z, which is held exactly as high + low. Where x * y - high is
/// close enough to low for its rounding to matter, it has few enough digits not to be rounded.
template <class TFloat>
__WASTE_HOST_DEVICE TFloat multiplyAdd(TFloat x, TFloat y, TFloat z, Rounding mode) {
  __WASTE_NO_CONTRACTION
  TFloat nearest = signCancellation(fused(x, y, z), fused(-x, y, -z), mode);

  // Keep those digits above the denormals, and high below infinity.
  const TFloat boost = 0x1p64f;
  bool tiny = larger(magnitude(nearest), magnitude(z)) < smallestNormalLike(z) * boost;
  TFloat scale = tiny ? boost : __builtin_isinf(nearest - z) ? TFloat(0.25) : TFloat(1);
  bool x_leads = magnitude(x) >= magnitude(y);
  x = x_leads ? x : x * scale;
  y = x_leads ? y * scale : y;

  TFloat high = nearest * scale - z * scale;
  TFloat low = sumError(nearest * scale, -z * scale);
  Ordering exact =
      magnitude(low) > 0 ? compare(fused(x, y, -high), low) : compareProduct(x, y, high);
  return redirect(nearest, exact, mode);
}

__WASTE_HOST_DEVICE float narrow(double x, Rounding mode) {
  float nearest = static_cast<float>(x);
  return redirect(nearest, compare(x, static_cast<double>(nearest)), mode);
}

template <class TFloat, class TInteger>
__WASTE_HOST_DEVICE TFloat fromInteger(TInteger x, Rounding mode) {
  // The largest integers round to the power of two just past their type's range.
  const bool is_signed = TInteger(-1) < TInteger(1);
  const TFloat past_range = TFloat(1ull << (8 * sizeof(x) - 1)) * (is_signed ? 1 : 2);
  TFloat nearest = static_cast<TFloat>(x);
  Ordering exact =
      nearest == past_range ? Ordering{true, false} : compare(x, static_cast<TInteger>(nearest));
  return redirect(nearest, exact, mode);
}

template <class TFloat> __WASTE_HOST_DEVICE TFloat roundToIntegral(TFloat x, Rounding mode) {
  if (mode == Rounding::ToNearest)
    return nearestIntegral(x);
  if (mode == Rounding::TowardZero)
    return integralPart(x);
  return mode == Rounding::Upward ? integralAbove(x) : integralBelow(x);
}

/// Clamps to [+0, 1]. NaN becomes 0.
template <class TFloat> __WASTE_HOST_DEVICE TFloat saturate(TFloat x) {
  return x > 0 ? (x < 1 ? x : TFloat(1)) : TFloat(0);
}

} // namespace __waste

#endif
