// Numbers of about 106 bits, held as the sum of two doubles, for sums whose rounding would add up.
#ifndef WASTE_MATH_EXTENDED_H
#define WASTE_MATH_EXTENDED_H

#include "../ops/rounding.h"

namespace __waste {

/// `low` is small beside `high`, but may exceed half its last place.
struct Extended {
  double high, low;
};

__WASTE_HOST_DEVICE Extended exactProduct(double x, double y) {
  __WASTE_NO_CONTRACTION
  double high = x * y;
  return {high, fused(x, y, -high)};
}

__WASTE_HOST_DEVICE Extended plus(Extended x, Extended y) {
  __WASTE_NO_CONTRACTION
  return {x.high + y.high, sumError(x.high, y.high) + x.low + y.low};
}

__WASTE_HOST_DEVICE Extended times(Extended x, Extended y) {
  Extended product = exactProduct(x.high, y.high);
  return {product.high, product.low + x.high * y.low + x.low * y.high};
}

__WASTE_HOST_DEVICE Extended over(Extended x, double y) {
  double high = x.high / y;
  return {high, (fused(-high, y, x.high) + x.low) / y};
}

/// 1 - x, for x near 1: the residual of a Newton step.
__WASTE_HOST_DEVICE double shortOfOne(Extended x) {
  __WASTE_NO_CONTRACTION
  return (1 - x.high) - x.low;
}

} // namespace __waste

#endif
