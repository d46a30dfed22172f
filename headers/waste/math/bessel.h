// The modified Bessel functions I0 and I1: the power series up to 20, and the asymptotic one
// beyond.
#ifndef WASTE_MATH_BESSEL_H
#define WASTE_MATH_BESSEL_H

#include "../../math_constants.h"
#include "extended.h"

#include <math.h>

namespace __waste {

/// (x/2)^order times the sum over k of (x/2)^2k / (k! (k + order)!).
__WASTE_HOST_DEVICE double besselPowerSeries(int order, double x) {
  Extended square = exactProduct(x / 2, x / 2);
  Extended term = {order == 0 ? 1 : x / 2, 0};
  Extended sum = term;
  for (int index = 1; index <= 36; ++index) {
    term = over(times(term, square), index * (index + order));
    sum = plus(sum, term);
  }
  return sum.high + sum.low;
}

__WASTE_HOST_DEVICE double besselAsymptote(int order, double x) {
  double series = 1;
  for (int index = 32; index >= 1; --index)
    series = 1 + series * ((2 * index - 1) * (2 * index - 1) - 4 * order * order) / (8 * index * x);
  // exp(x) overflows a little before the result does.
  double half_growth = exp(x / 2);
  return __builtin_isinf(half_growth)
             ? half_growth
             : half_growth * (series / root(2 * CUDART_PI * x)) * half_growth;
}

/// The order is 0 or 1.
__WASTE_HOST_DEVICE double modifiedBessel(int order, double x) {
  double size = magnitude(x);
  double result = size > 20 ? besselAsymptote(order, size) : besselPowerSeries(order, size);
  return order == 0 ? result : withSignOf(result, x);
}

} // namespace __waste

#endif
