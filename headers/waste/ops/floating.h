// The exact floating-point operations under one name for float and double.
#ifndef WASTE_OPS_FLOATING_H
#define WASTE_OPS_FLOATING_H

#include "../inline.h"

namespace __waste {

template <class TTo, class TFrom> __WASTE_HOST_DEVICE TTo bitCast(TFrom value) {
  return __builtin_bit_cast(TTo, value);
}

__WASTE_HOST_DEVICE unsigned toBits(float x) { return bitCast<unsigned>(x); }
__WASTE_HOST_DEVICE unsigned long long toBits(double x) { return bitCast<unsigned long long>(x); }

template <class TFloat> __WASTE_HOST_DEVICE bool hasSignBit(TFloat x) {
  return toBits(x) >> (8 * sizeof(x) - 1) != 0;
}

#define __WASTE_FLOATING(type, suffix, smallest_normal)                                            \
  __WASTE_HOST_DEVICE type magnitude(type x) { return __builtin_fabs##suffix(x); }                 \
  __WASTE_HOST_DEVICE type larger(type x, type y) { return __builtin_fmax##suffix(x, y); }         \
  __WASTE_HOST_DEVICE type withSignOf(type x, type y) { return __builtin_copysign##suffix(x, y); } \
  __WASTE_HOST_DEVICE type fused(type x, type y, type z) {                                         \
    return __builtin_fma##suffix(x, y, z);                                                         \
  }                                                                                                \
  __WASTE_HOST_DEVICE type root(type x) { return __builtin_sqrt##suffix(x); }                      \
  __WASTE_HOST_DEVICE type nearestIntegral(type x) { return __builtin_rint##suffix(x); }           \
  __WASTE_HOST_DEVICE type integralPart(type x) { return __builtin_trunc##suffix(x); }             \
  __WASTE_HOST_DEVICE type integralAbove(type x) { return __builtin_ceil##suffix(x); }             \
  __WASTE_HOST_DEVICE type integralBelow(type x) { return __builtin_floor##suffix(x); }            \
  __WASTE_HOST_DEVICE type smallestNormalLike(type) { return smallest_normal; }
__WASTE_FLOATING(float, f, __FLT_MIN__)
__WASTE_FLOATING(double, , __DBL_MIN__)
#undef __WASTE_FLOATING

} // namespace __waste

#endif
