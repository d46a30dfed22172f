// The relatives of erf and erfc that the C library lacks, built on those two.
//
// The inverses start from a closed form that is good to about 1%, and take two steps of Halley's
// method, each of which triples the number of correct digits.
#ifndef WASTE_MATH_ERROR_FUNCTIONS_H
#define WASTE_MATH_ERROR_FUNCTIONS_H

#include "../../math_constants.h"
#include "extended.h"

#include <math.h>

namespace __waste {

/// 1 - n t (1 - (n+2) t (1 - ...)) from n = first to last.
template <int first, int last> __WASTE_HOST_DEVICE double erfcAsymptote(double t) {
  if constexpr (first > last)
    return 1;
  else
    return 1 - first * t * erfcAsymptote<first + 2, last>(t);
}

/// exp(x^2) erfc(x).
__WASTE_HOST_DEVICE double scaledErfc(double x) {
  // From here on erfc is about to underflow, and the asymptotic series is exact.
  if (x > 25)
    return M_2_SQRTPI / 2 * erfcAsymptote<1, 15>(0.5 / (x * x)) / x;
  // Below -27 the result is infinite, and the square must not be.
  double bounded = x < -27 ? -27 : x;
  Extended square = exactProduct(bounded, bounded);
  double complement = erfc(x);
  return exp(square.high) * fused(complement, square.low, complement);
}

/// erfc(t) / 2 at t = -x / sqrt(2). In the tail erfc falls like exp(-t^2), which magnifies the
/// rounding error of t, so that is corrected for.
template <class TFloat> __WASTE_HOST_DEVICE TFloat normalDistribution(TFloat x) {
  __WASTE_NO_CONTRACTION
  const TFloat factor = CUDART_SQRT_HALF_HI;
  const TFloat factor_error = (CUDART_SQRT_HALF_HI - factor) + CUDART_SQRT_HALF_LO;
  TFloat t = -x * factor;
  TFloat t_error = fused(-x, factor, -t) - x * factor_error;
  TFloat result = erfc(t) / 2;
  return t > 0 && result > 0 ? fused(result, -2 * t * t_error, result) : result;
}

/// Solves erf(x) = y, for |y| up to 3/4.
__WASTE_HOST_DEVICE double inverseErfNearZero(double y) {
  double x = withSignOf(root(-CUDART_PIO4 * log1p(-y * y)), y);
  for (int step = 0; step < 2; ++step) {
    double newton = (erf(x) - y) * exp(x * x) * (1 / M_2_SQRTPI);
    x -= newton / (1 + x * newton);
  }
  return y == 0 ? y : x;
}

/// Solves log(erfc(x)) = log(q), for q up to 1/4. The logarithm is nearly a parabola, and does not
/// underflow.
__WASTE_HOST_DEVICE double inverseErfcOfTail(double q) {
  double depth = -log(q);
  double x = root(depth - log(CUDART_PI * depth) / 2);
  for (int step = 0; step < 2; ++step) {
    double scaled = scaledErfc(x);
    double slope = M_2_SQRTPI / scaled;
    double newton = (log(scaled) + fused(-x, x, depth)) / slope;
    x += newton / (1 + newton * (slope / 2 - x));
  }
  return q == 0 ? HUGE_VAL : x;
}

/// `tail` is 1 - |y|. Callers know one of the two exactly, and the other wherever it matters.
__WASTE_HOST_DEVICE double inverseErf(double y, double tail) {
  return tail < 0.25 ? withSignOf(inverseErfcOfTail(tail), y) : inverseErfNearZero(y);
}

__WASTE_HOST_DEVICE double inverseErf(double y) { return inverseErf(y, 1 - magnitude(y)); }
__WASTE_HOST_DEVICE double inverseErfc(double q) { return inverseErf(1 - q, q < 1 ? q : 2 - q); }

__WASTE_HOST_DEVICE double inverseNormalDistribution(double p) {
  return 0 - CUDART_SQRT_TWO * inverseErfc(2 * p);
}

} // namespace __waste

#endif
