// What the formats of 8 bits and fewer have in common: structs of one, two and four values.
#ifndef WASTE_HALF_TINY_FORMATS_H
#define WASTE_HALF_TINY_FORMATS_H

#include "../../cuda_bf16.h"
#include "../../device_types.h"

namespace __waste {

/// How the structs convert: to the nearest value that is finite.
template <class TFormat> struct Saturating {
  /// The bits that a value takes in a pair.
  static constexpr unsigned spacing = TFormat::sign > 8 ? 8 : 4;
  static __WASTE_HOST_DEVICE float toFloat(unsigned bits) { return decode<TFormat>(bits); }
  template <class TFloat> static __WASTE_HOST_DEVICE unsigned from(TFloat x) {
    return encode<TFormat>(x, Rounding::ToNearest, true);
  }
};

struct Scaling {
  static constexpr unsigned spacing = 8;
  static __WASTE_HOST_DEVICE float toFloat(unsigned bits) { return decodeScale(bits); }
  static __WASTE_HOST_DEVICE unsigned from(double x) {
    return encodeScale(x, Rounding::Upward, true);
  }
};

template <class TCodec> __WASTE_HOST_DEVICE float elementOf(unsigned bits, unsigned index) {
  return TCodec::toFloat(bits >> index * TCodec::spacing & ((1u << TCodec::spacing) - 1));
}

template <class TCodec, class TPair> __WASTE_HOST_DEVICE unsigned packPair(TPair pair) {
  return TCodec::from(pair.x) | TCodec::from(pair.y) << TCodec::spacing;
}

template <class TCodec, class TPair> __WASTE_HOST_DEVICE unsigned packPairs(TPair low, TPair high) {
  return packPair<TCodec>(low) | packPair<TCodec>(high) << 2 * TCodec::spacing;
}

__WASTE_HOST_DEVICE float2 widen(__half2 pair) { return __half22float2(pair); }
__WASTE_HOST_DEVICE float2 widen(__nv_bfloat162 pair) { return __bfloat1622float2(pair); }

} // namespace __waste

#define __WASTE_TINY_FROM(name, bits, ...)                                                         \
  __WASTE_HOST_DEVICE explicit name(__VA_ARGS__) : __x(static_cast<decltype(__x)>(bits)) {}
#define __WASTE_TINY_TO(type, ...)                                                                 \
  __WASTE_HOST_DEVICE explicit operator type() const { return __VA_ARGS__; }
#define __WASTE_TINY_TO_INTEGER(type)                                                              \
  __WASTE_TINY_TO(type, __waste::decodeInteger<type, __waste::Bfloat16>(                           \
                            __waste::toBits(float(*this)) >> 16, __waste::Rounding::TowardZero))
#define __WASTE_TINY_INTEGERS(name, codec, type)                                                   \
  __WASTE_TINY_FROM(name, codec::from(double(x)), type x)                                          \
  __WASTE_TINY_FROM(name, codec::from(double(x)), unsigned type x)                                 \
  __WASTE_TINY_TO_INTEGER(type)                                                                    \
  __WASTE_TINY_TO_INTEGER(unsigned type)

#define __WASTE_TINY_ONE(name, storage, codec)                                                     \
  struct name {                                                                                    \
    storage __x;                                                                                   \
    name() = default;                                                                              \
    __WASTE_TINY_FROM(name, codec::from(x), float x)                                               \
    __WASTE_TINY_FROM(name, codec::from(x), double x)                                              \
    __WASTE_TINY_FROM(name, codec::from(__waste::widen(x)), __half x)                              \
    __WASTE_TINY_FROM(name, codec::from(__waste::widen(x)), __nv_bfloat16 x)                       \
    __WASTE_TINY_TO(float, __waste::elementOf<codec>(__x, 0))                                      \
    __WASTE_TINY_TO(double, float(*this))                                                          \
    __WASTE_TINY_TO(bool, float(*this) != 0)                                                       \
    __WASTE_TINY_TO(__half, __float2half(float(*this)))                                            \
    __WASTE_TINY_TO(__nv_bfloat16, __float2bfloat16(float(*this)))                                 \
    __WASTE_TINY_INTEGERS(name, codec, short)                                                      \
    __WASTE_TINY_INTEGERS(name, codec, int)                                                        \
    __WASTE_TINY_INTEGERS(name, codec, long)                                                       \
    __WASTE_TINY_INTEGERS(name, codec, long long)                                                  \
    __WASTE_TINY_TO_INTEGER(char)                                                                  \
    __WASTE_TINY_TO_INTEGER(signed char)                                                           \
    __WASTE_TINY_TO_INTEGER(unsigned char)                                                         \
  };

#define __WASTE_TINY_TWO(name, storage, codec)                                                     \
  struct name {                                                                                    \
    storage __x;                                                                                   \
    name() = default;                                                                              \
    __WASTE_TINY_FROM(name, __waste::packPair<codec>(x), float2 x)                                 \
    __WASTE_TINY_FROM(name, __waste::packPair<codec>(x), double2 x)                                \
    __WASTE_TINY_FROM(name, __waste::packPair<codec>(__waste::widen(x)), __half2 x)                \
    __WASTE_TINY_FROM(name, __waste::packPair<codec>(__waste::widen(x)), __nv_bfloat162 x)         \
    __WASTE_TINY_TO(float2,                                                                        \
                    {__waste::elementOf<codec>(__x, 0), __waste::elementOf<codec>(__x, 1)})        \
    __WASTE_TINY_TO(__half2, __float22half2_rn(operator float2()))                                 \
    __WASTE_TINY_TO(__nv_bfloat162, __float22bfloat162_rn(operator float2()))                      \
  };

#define __WASTE_TINY_FROM_VECTOR(name, codec, pair, type)                                          \
  __WASTE_TINY_FROM(name, __waste::packPairs<codec>(pair{x.x, x.y}, pair{x.z, x.w}), type x)
#define __WASTE_TINY_FROM_PAIRS(name, codec, type)                                                 \
  __WASTE_TINY_FROM(name, __waste::packPairs<codec>(__waste::widen(low), __waste::widen(high)),    \
                    type low, type high)
#define __WASTE_TINY_FOUR(name, storage, codec)                                                    \
  struct name {                                                                                    \
    storage __x;                                                                                   \
    name() = default;                                                                              \
    __WASTE_TINY_FROM_VECTOR(name, codec, float2, float4)                                          \
    __WASTE_TINY_FROM_VECTOR(name, codec, double2, const double4 &)                                \
    __WASTE_TINY_FROM_PAIRS(name, codec, __half2)                                                  \
    __WASTE_TINY_FROM_PAIRS(name, codec, __nv_bfloat162)                                           \
    __WASTE_TINY_TO(float4,                                                                        \
                    {__waste::elementOf<codec>(__x, 0), __waste::elementOf<codec>(__x, 1),         \
                     __waste::elementOf<codec>(__x, 2), __waste::elementOf<codec>(__x, 3)})        \
  };

/// The three structs of a format, such as __nv_fp8_e4m3, __nv_fp8x2_e4m3 and __nv_fp8x4_e4m3.
#define __WASTE_TINY_STRUCTS(family, format, codec)                                                \
  __WASTE_TINY_ONE(__nv_##family##_##format, __nv_##family##_storage_t, codec)                     \
  __WASTE_TINY_TWO(__nv_##family##x2_##format, __nv_##family##x2_storage_t, codec)                 \
  __WASTE_TINY_FOUR(__nv_##family##x4_##format, __nv_##family##x4_storage_t, codec)

// A family's __nv_cvt functions, given its __nv_cvt_double_to and __nv_cvt_*_to_halfraw. The former
// takes two settings, whose types are `first` and `second`.
#define __WASTE_TINY_ENCODER(family, source, type, value, first, second)                           \
  __WASTE_HOST_DEVICE unsigned char __nv_cvt_##source##_to_##family(type x, first p, second q) {   \
    return __nv_cvt_double_to_##family(value, p, q);                                               \
  }
#define __WASTE_TINY_PAIR_ENCODER(family, storage, source, type, value, first, second)             \
  __WASTE_HOST_DEVICE storage __nv_cvt_##source##_to_##family##x2(type x, first p, second q) {     \
    return static_cast<storage>(__nv_cvt_double_to_##family((value).x, p, q) |                     \
                                __nv_cvt_double_to_##family((value).y, p, q)                       \
                                    << 4 * sizeof(storage));                                       \
  }
#define __WASTE_TINY_CONVERSIONS(family, ...)                                                      \
  __WASTE_TINY_ENCODER(family, float, float, x, __VA_ARGS__)                                       \
  __WASTE_TINY_ENCODER(family, halfraw, __half_raw, __half2float(x), __VA_ARGS__)                  \
  __WASTE_TINY_ENCODER(family, bfloat16raw, __nv_bfloat16_raw, __bfloat162float(x), __VA_ARGS__)   \
  __WASTE_TINY_PAIR_ENCODER(family, __nv_##family##x2_storage_t, double2, double2, x, __VA_ARGS__) \
  __WASTE_TINY_PAIR_ENCODER(family, __nv_##family##x2_storage_t, float2, float2, x, __VA_ARGS__)   \
  __WASTE_TINY_PAIR_ENCODER(family, __nv_##family##x2_storage_t, halfraw2, __half2_raw,            \
                            __half22float2(x), __VA_ARGS__)                                        \
  __WASTE_TINY_PAIR_ENCODER(family, __nv_##family##x2_storage_t, bfloat16raw2, __nv_bfloat162_raw, \
                            __bfloat1622float2(x), __VA_ARGS__)                                    \
  __WASTE_HOST_DEVICE __half2_raw __nv_cvt_##family##x2_to_halfraw2(                               \
      __nv_##family##x2_storage_t pair, __nv_##family##_interpretation_t format) {                 \
    return {__nv_cvt_##family##_to_halfraw(pair & 0xff, format).x,                                 \
            __nv_cvt_##family##_to_halfraw(pair >> 4 * sizeof(pair), format).x};                   \
  }

#endif
