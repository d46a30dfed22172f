// Conversions to and from a 16-bit format, and the making and taking apart of pairs. See format.inc.

#define __WASTE_IN_EACH_MODE(DEFINE, ...)                                                          \
  DEFINE(_rn, __waste::Rounding::ToNearest, __VA_ARGS__)                                           \
  DEFINE(_rz, __waste::Rounding::TowardZero, __VA_ARGS__)                                          \
  DEFINE(_ru, __waste::Rounding::Upward, __VA_ARGS__)                                              \
  DEFINE(_rd, __waste::Rounding::Downward, __VA_ARGS__)
#define __WASTE_FROM_FLOAT(suffix, mode, type)                                                     \
  __WASTE_HOST_DEVICE __WASTE_ONE __WASTE_NAME(__float2, suffix)(type x) {                         \
    return mode == __waste::Rounding::ToNearest                                                    \
               ? __WASTE_ROUND(x)                                                                  \
               : __WASTE_FROM_BITS(__waste::encode<__WASTE_FORMAT>(x, mode));                      \
  }
#define __WASTE_TO_INTEGER(suffix, mode, type, after)                                              \
  __WASTE_HOST_DEVICE type __WASTE_NAME(__, after##suffix)(__WASTE_ONE x) {                        \
    return __waste::decodeInteger<type, __WASTE_FORMAT>(__waste::bitsOf(x), mode);                 \
  }
#define __WASTE_INTEGER(suffix, mode, type, before, after)                                         \
  __WASTE_TO_INTEGER(suffix, mode, type, after)                                                    \
  __WASTE_HOST_DEVICE __WASTE_ONE __WASTE_NAME(before, suffix)(type x) {                           \
    return __WASTE_FROM_BITS(__waste::encodeInteger<__WASTE_FORMAT>(x, mode));                     \
  }
__WASTE_IN_EACH_MODE(__WASTE_FROM_FLOAT, float)
__WASTE_IN_EACH_MODE(__WASTE_INTEGER, short, __short2, 2short)
__WASTE_IN_EACH_MODE(__WASTE_INTEGER, unsigned short, __ushort2, 2ushort)
__WASTE_IN_EACH_MODE(__WASTE_INTEGER, int, __int2, 2int)
__WASTE_IN_EACH_MODE(__WASTE_INTEGER, unsigned, __uint2, 2uint)
__WASTE_IN_EACH_MODE(__WASTE_INTEGER, long long, __ll2, 2ll)
__WASTE_IN_EACH_MODE(__WASTE_INTEGER, unsigned long long, __ull2, 2ull)
__WASTE_TO_INTEGER(_rz, __waste::Rounding::TowardZero, signed char, 2char)
__WASTE_TO_INTEGER(_rz, __waste::Rounding::TowardZero, unsigned char, 2uchar)
#undef __WASTE_IN_EACH_MODE
#undef __WASTE_FROM_FLOAT
#undef __WASTE_TO_INTEGER
#undef __WASTE_INTEGER

#define __WASTE_DEFINE(type, name, parameters, ...)                                                \
  __WASTE_HOST_DEVICE type name parameters { return __VA_ARGS__; }

// clang-format off
__WASTE_DEFINE(__WASTE_ONE, __WASTE_NAME(__float2, ), (float x), __WASTE_ROUND(x))
__WASTE_DEFINE(__WASTE_ONE, __WASTE_NAME(__double2, ), (double x), __WASTE_ROUND(x))
__WASTE_DEFINE(float, __WASTE_NAME(__, 2float), (__WASTE_ONE x), __waste::widen(x))

__WASTE_DEFINE(short, __WASTE_NAME(__, _as_short), (__WASTE_ONE x), __waste::bitCast<short>(x))
__WASTE_DEFINE(unsigned short, __WASTE_NAME(__, _as_ushort), (__WASTE_ONE x), __waste::bitsOf(x))
__WASTE_DEFINE(__WASTE_ONE, __WASTE_NAME(__short_as_, ), (short x), __WASTE_FROM_BITS(x))
__WASTE_DEFINE(__WASTE_ONE, __WASTE_NAME(__ushort_as_, ), (unsigned short x), __WASTE_FROM_BITS(x))

__WASTE_DEFINE(__WASTE_TWO, __WASTE_NAME(__float2, 2_rn), (float x),
               {__WASTE_ROUND(x), __WASTE_ROUND(x)})
__WASTE_DEFINE(__WASTE_TWO, __WASTE_NAME(__floats2, 2_rn), (float x, float y),
               {__WASTE_ROUND(x), __WASTE_ROUND(y)})
__WASTE_DEFINE(__WASTE_TWO, __WASTE_NAME(__float22, 2_rn), (float2 pair),
               {__WASTE_ROUND(pair.x), __WASTE_ROUND(pair.y)})
__WASTE_DEFINE(float2, __WASTE_NAME(__, 22float2), (__WASTE_TWO pair),
               {__waste::widen(pair.x), __waste::widen(pair.y)})
__WASTE_DEFINE(float, __low2float, (__WASTE_TWO pair), __waste::widen(pair.x))
__WASTE_DEFINE(float, __high2float, (__WASTE_TWO pair), __waste::widen(pair.y))

__WASTE_DEFINE(__WASTE_TWO, __WASTE_NAME(make_, 2), (__WASTE_ONE x, __WASTE_ONE y), {x, y})
__WASTE_DEFINE(__WASTE_TWO, __WASTE_NAME(__halves2, 2), (__WASTE_ONE x, __WASTE_ONE y), {x, y})
__WASTE_DEFINE(__WASTE_TWO, __WASTE_NAME(__lows2, 2), (__WASTE_TWO x, __WASTE_TWO y), {x.x, y.x})
__WASTE_DEFINE(__WASTE_TWO, __WASTE_NAME(__highs2, 2), (__WASTE_TWO x, __WASTE_TWO y), {x.y, y.y})
__WASTE_DEFINE(__WASTE_TWO, __WASTE_NAME(__low2, 2), (__WASTE_TWO pair), {pair.x, pair.x})
__WASTE_DEFINE(__WASTE_TWO, __WASTE_NAME(__high2, 2), (__WASTE_TWO pair), {pair.y, pair.y})
__WASTE_DEFINE(__WASTE_TWO, __lowhigh2highlow, (__WASTE_TWO pair), {pair.y, pair.x})
__WASTE_DEFINE(__WASTE_ONE, __WASTE_NAME(__low2, ), (__WASTE_TWO pair), pair.x)
__WASTE_DEFINE(__WASTE_ONE, __WASTE_NAME(__high2, ), (__WASTE_TWO pair), pair.y)
// clang-format on

#undef __WASTE_DEFINE
