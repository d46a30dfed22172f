// The reciprocal cube root, and lengths of vectors without overflow or underflow on the way.
#ifndef WASTE_MATH_ROOTS_H
#define WASTE_MATH_ROOTS_H

#include "extended.h"

#include <math.h>

namespace __waste {

__WASTE_HOST_DEVICE double reciprocalCubeRoot(double x) {
  double guess = 1 / cbrt(x);
  double residual = shortOfOne(times(exactProduct(x, guess), exactProduct(guess, guess)));
  // There is no residual at zero and infinity, where the guess is right.
  return __builtin_isnan(residual) ? guess : guess + guess * residual * (1.0 / 3);
}

/// A sum of squares. An infinite element makes the length infinite even beside a NaN.
template <class TFloat> class SumOfSquares;

/// A double holds any float's square exactly.
template <> class SumOfSquares<float> {
public:
  __WASTE_HOST_DEVICE explicit SumOfSquares(float largest) : infinite(__builtin_isinf(largest)) {}

  __WASTE_HOST_DEVICE void include(double element) { sum += element * element; }
  __WASTE_HOST_DEVICE float length() const {
    return infinite ? INFINITY : static_cast<float>(root(sum));
  }
  __WASTE_HOST_DEVICE float reciprocalLength() const {
    return infinite ? 0 : static_cast<float>(1 / root(sum));
  }

private:
  bool infinite;
  double sum = 0;
};

/// Doubles are scaled to the middle of their range, and the root gets one Newton step.
template <> class SumOfSquares<double> {
public:
  __WASTE_HOST_DEVICE explicit SumOfSquares(double largest)
      : infinite(__builtin_isinf(largest)), scale(largest > 0x1p300    ? 0x1p-600
                                                  : largest < 0x1p-300 ? 0x1p600
                                                                       : 1) {}

  __WASTE_HOST_DEVICE void include(double element) {
    sum = plus(sum, exactProduct(element * scale, element * scale));
  }

  __WASTE_HOST_DEVICE double length() const {
    double guess = root(sum.high);
    double step = (fused(-guess, guess, sum.high) + sum.low) / (2 * guess);
    return infinite ? HUGE_VAL : guess == 0 ? 0 : (guess + step) / scale;
  }

  __WASTE_HOST_DEVICE double reciprocalLength() const {
    double guess = 1 / root(sum.high);
    double step = guess / 2 * shortOfOne(times(sum, exactProduct(guess, guess)));
    return infinite ? 0 : sum.high == 0 ? HUGE_VAL : (guess + step) * scale;
  }

private:
  bool infinite;
  double scale;
  Extended sum = {0, 0};
};

template <class TFloat>
__WASTE_HOST_DEVICE SumOfSquares<TFloat> squares(TFloat x, TFloat y, TFloat z = 0, TFloat w = 0) {
  SumOfSquares<TFloat> sum(
      larger(larger(magnitude(x), magnitude(y)), larger(magnitude(z), magnitude(w))));
  sum.include(x);
  sum.include(y);
  sum.include(z);
  sum.include(w);
  return sum;
}

template <class TFloat>
__WASTE_HOST_DEVICE SumOfSquares<TFloat> squares(int count, const TFloat *elements) {
  TFloat largest = 0;
  for (int i = 0; i < count; ++i)
    largest = larger(largest, magnitude(elements[i]));
  SumOfSquares<TFloat> sum(largest);
  for (int i = 0; i < count; ++i)
    sum.include(elements[i]);
  return sum;
}

} // namespace __waste

#endif
