// The floating-point intrinsics: bit casts, operations with a rounding mode, and fast functions.
#ifndef WASTE_FLOAT_INTRINSICS_H
#define WASTE_FLOAT_INTRINSICS_H

#include "../device_types.h"
#include "../vector_types.h"
#include "ops/integer.h"
#include "ops/rounding.h"

#include <math.h>

__WASTE_DEVICE float __int_as_float(int x) { return __waste::bitCast<float>(x); }
__WASTE_DEVICE float __uint_as_float(unsigned x) { return __waste::bitCast<float>(x); }
__WASTE_DEVICE int __float_as_int(float x) { return __waste::bitCast<int>(x); }
__WASTE_DEVICE unsigned __float_as_uint(float x) { return __waste::toBits(x); }
__WASTE_DEVICE double __longlong_as_double(long long x) { return __waste::bitCast<double>(x); }
__WASTE_DEVICE long long __double_as_longlong(double x) { return __waste::bitCast<long long>(x); }
__WASTE_DEVICE int __double2hiint(double x) { return static_cast<int>(__waste::toBits(x) >> 32); }
__WASTE_DEVICE int __double2loint(double x) { return static_cast<int>(__waste::toBits(x)); }
__WASTE_DEVICE double __hiloint2double(int high, int low) {
  return __waste::bitCast<double>(__waste::joinWords(low, high));
}

namespace __waste {

/// Under -ftz the compiler flushes the results of arithmetic, but a directed result is made from
/// bits. Otherwise the multiplication is optimized away.
__WASTE_DEVICE float flushIfAsked(float x) {
  __WASTE_NO_CONTRACTION
  return x * 1.0f;
}

/// Single-precision arithmetic on a GPU produces only one NaN.
__WASTE_DEVICE float asGpuResult(float x) {
  return __builtin_isnan(x) ? __int_as_float(0x7fffffff) : flushIfAsked(x);
}
__WASTE_DEVICE double asGpuResult(double x) { return x; }

} // namespace __waste

#define __WASTE_IN_EACH_MODE(DEFINE, name, ...)                                                    \
  DEFINE(name##_rn, __waste::Rounding::ToNearest, __VA_ARGS__)                                     \
  DEFINE(name##_rz, __waste::Rounding::TowardZero, __VA_ARGS__)                                    \
  DEFINE(name##_ru, __waste::Rounding::Upward, __VA_ARGS__)                                        \
  DEFINE(name##_rd, __waste::Rounding::Downward, __VA_ARGS__)

#define __WASTE_UNARY(name, mode, type, operation)                                                 \
  __WASTE_DEVICE type name(type x) { return __waste::asGpuResult(__waste::operation(x, mode)); }
#define __WASTE_BINARY(name, mode, type, operation)                                                \
  __WASTE_DEVICE type name(type x, type y) {                                                       \
    return __waste::asGpuResult(__waste::operation(x, y, mode));                                   \
  }
#define __WASTE_MULTIPLY_ADD(name, mode, type)                                                     \
  __WASTE_DEVICE type name(type x, type y, type z) {                                               \
    return __waste::asGpuResult(__waste::multiplyAdd(x, y, z, mode));                              \
  }
#define __WASTE_NARROW(name, mode, from, to)                                                       \
  __WASTE_DEVICE to name(from x) { return __waste::flushIfAsked(__waste::narrow(x, mode)); }
#define __WASTE_FROM_INTEGER(name, mode, from, to)                                                 \
  __WASTE_DEVICE to name(from x) { return __waste::fromInteger<to>(x, mode); }
// In device code the cast saturates.
#define __WASTE_TO_INTEGER(name, mode, from, to)                                                   \
  __WASTE_DEVICE to name(from x) { return static_cast<to>(__waste::roundToIntegral(x, mode)); }

__WASTE_IN_EACH_MODE(__WASTE_BINARY, __fadd, float, add)
__WASTE_IN_EACH_MODE(__WASTE_BINARY, __fsub, float, subtract)
__WASTE_IN_EACH_MODE(__WASTE_BINARY, __fmul, float, multiply)
__WASTE_IN_EACH_MODE(__WASTE_BINARY, __fdiv, float, divide)
__WASTE_IN_EACH_MODE(__WASTE_UNARY, __frcp, float, reciprocal)
__WASTE_IN_EACH_MODE(__WASTE_UNARY, __fsqrt, float, squareRoot)
__WASTE_IN_EACH_MODE(__WASTE_MULTIPLY_ADD, __fmaf, float)
__WASTE_BEGIN_KEEPING_DENORMALS
__WASTE_IN_EACH_MODE(__WASTE_MULTIPLY_ADD, __fmaf_ieee, float)
__WASTE_END_KEEPING_DENORMALS

#define __WASTE_FOR_PAIRS(mode)                                                                    \
  __WASTE_DEVICE float2 __fadd2_##mode(float2 x, float2 y) {                                       \
    return {__fadd_##mode(x.x, y.x), __fadd_##mode(x.y, y.y)};                                     \
  }                                                                                                \
  __WASTE_DEVICE float2 __fmul2_##mode(float2 x, float2 y) {                                       \
    return {__fmul_##mode(x.x, y.x), __fmul_##mode(x.y, y.y)};                                     \
  }                                                                                                \
  __WASTE_DEVICE float2 __ffma2_##mode(float2 x, float2 y, float2 z) {                             \
    return {__fmaf_##mode(x.x, y.x, z.x), __fmaf_##mode(x.y, y.y, z.y)};                           \
  }
__WASTE_FOR_PAIRS(rn)
__WASTE_FOR_PAIRS(rz)
__WASTE_FOR_PAIRS(ru)
__WASTE_FOR_PAIRS(rd)
#undef __WASTE_FOR_PAIRS

__WASTE_IN_EACH_MODE(__WASTE_BINARY, __dadd, double, add)
__WASTE_IN_EACH_MODE(__WASTE_BINARY, __dsub, double, subtract)
__WASTE_IN_EACH_MODE(__WASTE_BINARY, __dmul, double, multiply)
__WASTE_IN_EACH_MODE(__WASTE_BINARY, __ddiv, double, divide)
__WASTE_IN_EACH_MODE(__WASTE_UNARY, __drcp, double, reciprocal)
__WASTE_IN_EACH_MODE(__WASTE_UNARY, __dsqrt, double, squareRoot)
__WASTE_IN_EACH_MODE(__WASTE_MULTIPLY_ADD, __fma, double)

__WASTE_IN_EACH_MODE(__WASTE_NARROW, __double2float, double, float)

__WASTE_IN_EACH_MODE(__WASTE_FROM_INTEGER, __int2float, int, float)
__WASTE_IN_EACH_MODE(__WASTE_FROM_INTEGER, __uint2float, unsigned, float)
__WASTE_IN_EACH_MODE(__WASTE_FROM_INTEGER, __ll2float, long long, float)
__WASTE_IN_EACH_MODE(__WASTE_FROM_INTEGER, __ull2float, unsigned long long, float)
__WASTE_IN_EACH_MODE(__WASTE_FROM_INTEGER, __ll2double, long long, double)
__WASTE_IN_EACH_MODE(__WASTE_FROM_INTEGER, __ull2double, unsigned long long, double)

__WASTE_IN_EACH_MODE(__WASTE_TO_INTEGER, __float2int, float, int)
__WASTE_IN_EACH_MODE(__WASTE_TO_INTEGER, __float2uint, float, unsigned)
__WASTE_IN_EACH_MODE(__WASTE_TO_INTEGER, __float2ll, float, long long)
__WASTE_IN_EACH_MODE(__WASTE_TO_INTEGER, __float2ull, float, unsigned long long)
__WASTE_IN_EACH_MODE(__WASTE_TO_INTEGER, __double2int, double, int)
__WASTE_IN_EACH_MODE(__WASTE_TO_INTEGER, __double2uint, double, unsigned)
__WASTE_IN_EACH_MODE(__WASTE_TO_INTEGER, __double2ll, double, long long)
__WASTE_IN_EACH_MODE(__WASTE_TO_INTEGER, __double2ull, double, unsigned long long)

#undef __WASTE_IN_EACH_MODE
#undef __WASTE_UNARY
#undef __WASTE_BINARY
#undef __WASTE_MULTIPLY_ADD
#undef __WASTE_NARROW
#undef __WASTE_FROM_INTEGER
#undef __WASTE_TO_INTEGER

__WASTE_DEVICE double __int2double_rn(int x) { return x; }
__WASTE_DEVICE double __uint2double_rn(unsigned x) { return x; }
__WASTE_DEVICE float __frsqrt_rn(float x) {
  return __waste::asGpuResult(static_cast<float>(1 / sqrt(static_cast<double>(x))));
}
__WASTE_DEVICE float __saturatef(float x) { return __waste::saturate(x); }

// The forms that take the mode as an argument.
#define __WASTE_WITH_MODE(type, name, usual_mode, result, ...)                                     \
  __WASTE_REPLACEABLE __WASTE_DEVICE type name(__VA_ARGS__,                                        \
                                               cudaRoundMode round_mode = usual_mode) {            \
    auto mode = static_cast<__waste::Rounding>(round_mode);                                        \
    return static_cast<type>(__waste::result);                                                     \
  }
__WASTE_WITH_MODE(double, dadd, cudaRoundNearest, add(x, y, mode), double x, double y)
__WASTE_WITH_MODE(double, dsub, cudaRoundNearest, subtract(x, y, mode), double x, double y)
__WASTE_WITH_MODE(double, dmul, cudaRoundNearest, multiply(x, y, mode), double x, double y)
__WASTE_WITH_MODE(int, double2int, cudaRoundZero, roundToIntegral(x, mode), double x)
__WASTE_WITH_MODE(unsigned, double2uint, cudaRoundZero, roundToIntegral(x, mode), double x)
__WASTE_WITH_MODE(long long, double2ll, cudaRoundZero, roundToIntegral(x, mode), double x)
__WASTE_WITH_MODE(unsigned long long, double2ull, cudaRoundZero, roundToIntegral(x, mode), double x)
__WASTE_WITH_MODE(double, int2double, cudaRoundNearest, fromInteger<double>(x, mode), int x)
__WASTE_WITH_MODE(double, uint2double, cudaRoundNearest, fromInteger<double>(x, mode), unsigned x)
__WASTE_WITH_MODE(double, ll2double, cudaRoundNearest, fromInteger<double>(x, mode), long long x)
__WASTE_WITH_MODE(double, ull2double, cudaRoundNearest, fromInteger<double>(x, mode),
                  unsigned long long x)
#undef __WASTE_WITH_MODE

__WASTE_REPLACEABLE __WASTE_DEVICE double float2double(float x, cudaRoundMode = cudaRoundNearest) {
  return x;
}
__WASTE_REPLACEABLE __WASTE_DEVICE double fma(double x, double y, double z, cudaRoundMode mode) {
  return __waste::multiplyAdd(x, y, z, static_cast<__waste::Rounding>(mode));
}

// The GPU's approximations are within a few units of the accurate functions, which stand in.
#define __WASTE_FAST_FORM(name)                                                                    \
  __WASTE_OVERRIDES_LIBC __WASTE_DEVICE float __##name(float x) { return name(x); }
__WASTE_FAST_FORM(sinf)
__WASTE_FAST_FORM(cosf)
__WASTE_FAST_FORM(tanf)
__WASTE_FAST_FORM(tanhf)
__WASTE_FAST_FORM(expf)
__WASTE_FAST_FORM(exp10f)
__WASTE_FAST_FORM(logf)
__WASTE_FAST_FORM(log2f)
__WASTE_FAST_FORM(log10f)
#undef __WASTE_FAST_FORM

__WASTE_OVERRIDES_LIBC __WASTE_DEVICE void __sincosf(float x, float *sine, float *cosine) {
  sincosf(x, sine, cosine);
}

// Unlike powf, this is NaN for every negative x.
__WASTE_OVERRIDES_LIBC __WASTE_DEVICE float __powf(float x, float y) { return exp2f(y * log2f(x)); }

// The GPU multiplies by the reciprocal, which it takes as zero where that would be a denormal.
__WASTE_DEVICE float __fdividef(float x, float y) {
  return x / (fabsf(y) > 0x1p126f ? copysignf(INFINITY, y) : y);
}

// It has lines, like the program's own code, so that -use_fast_math applies to it.
__WASTE_REPLACEABLE __device__ inline float fdividef(float x, float y) { return x / y; }
__WASTE_REPLACEABLE __WASTE_DEVICE double fdivide(double x, double y) { return x / y; }

#endif
