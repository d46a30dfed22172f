// The global min and max, for host and device code. Mixed signs compare as unsigned, and a number
// wins over a NaN.
#ifndef WASTE_MIN_MAX_H
#define WASTE_MIN_MAX_H

#include "inline.h"

namespace __waste {

template <class TInteger> __WASTE_HOST_DEVICE TInteger minimum(TInteger x, TInteger y) {
  return x < y ? x : y;
}
template <class TInteger> __WASTE_HOST_DEVICE TInteger maximum(TInteger x, TInteger y) {
  return x > y ? x : y;
}

} // namespace __waste

#define __WASTE_PAIR(prefix, type, first, second, smaller, larger)                                 \
  __WASTE_REPLACEABLE __WASTE_HOST_DEVICE type prefix##min(first x, second y) {                    \
    return smaller(x, y);                                                                          \
  }                                                                                                \
  __WASTE_REPLACEABLE __WASTE_HOST_DEVICE type prefix##max(first x, second y) {                    \
    return larger(x, y);                                                                           \
  }
#define __WASTE_INTEGER_PAIR(prefix, type, first, second)                                          \
  __WASTE_PAIR(prefix, type, first, second, __waste::minimum<type>, __waste::maximum<type>)
#define __WASTE_INTEGER_PAIRS(type)                                                                \
  __WASTE_INTEGER_PAIR(, type, type, type)                                                         \
  __WASTE_INTEGER_PAIR(, unsigned type, unsigned type, unsigned type)                              \
  __WASTE_INTEGER_PAIR(, unsigned type, type, unsigned type)                                       \
  __WASTE_INTEGER_PAIR(, unsigned type, unsigned type, type)

__WASTE_INTEGER_PAIRS(int)
__WASTE_INTEGER_PAIRS(long)
__WASTE_INTEGER_PAIRS(long long)
__WASTE_INTEGER_PAIR(u, unsigned, unsigned, unsigned)
__WASTE_INTEGER_PAIR(ll, long long, long long, long long)
__WASTE_INTEGER_PAIR(ull, unsigned long long, unsigned long long, unsigned long long)

__WASTE_PAIR(, float, float, float, __builtin_fminf, __builtin_fmaxf)
__WASTE_PAIR(, double, double, double, __builtin_fmin, __builtin_fmax)
__WASTE_PAIR(, double, float, double, __builtin_fmin, __builtin_fmax)
__WASTE_PAIR(, double, double, float, __builtin_fmin, __builtin_fmax)

#undef __WASTE_PAIR
#undef __WASTE_INTEGER_PAIR
#undef __WASTE_INTEGER_PAIRS

#endif
