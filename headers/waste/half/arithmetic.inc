// Arithmetic, comparisons and math functions of a 16-bit format. See format.inc.

// Each operation is defined for one value, and its pair form follows.
#define __WASTE_UNARY(name, pair_name, result)                                                     \
  __WASTE_HOST_DEVICE __WASTE_ONE name(__WASTE_ONE x) { return result; }                           \
  __WASTE_HOST_DEVICE __WASTE_TWO pair_name(__WASTE_TWO x) { return {name(x.x), name(x.y)}; }
#define __WASTE_BINARY(name, pair_name, result)                                                    \
  __WASTE_HOST_DEVICE __WASTE_ONE name(__WASTE_ONE x, __WASTE_ONE y) { return result; }            \
  __WASTE_HOST_DEVICE __WASTE_TWO pair_name(__WASTE_TWO x, __WASTE_TWO y) {                        \
    return {name(x.x, y.x), name(x.y, y.y)};                                                       \
  }
#define __WASTE_TERNARY(name, pair_name, result)                                                   \
  __WASTE_HOST_DEVICE __WASTE_ONE name(__WASTE_ONE x, __WASTE_ONE y, __WASTE_ONE z) {              \
    return result;                                                                                 \
  }                                                                                                \
  __WASTE_HOST_DEVICE __WASTE_TWO pair_name(__WASTE_TWO x, __WASTE_TWO y, __WASTE_TWO z) {         \
    return {name(x.x, y.x, z.x), name(x.y, y.y, z.y)};                                             \
  }

#define __WASTE_SATURATE(value) __WASTE_ROUND(__waste::saturate(__waste::widen(value)))
#define __WASTE_ARITHMETIC(name, sign)                                                             \
  __WASTE_BINARY(name, name##2, __WASTE_ROUND(__waste::widen(x) sign __waste::widen(y)))           \
  __WASTE_BINARY(name##_rn, name##2_rn, name(x, y))                                                \
  __WASTE_BINARY(name##_sat, name##2_sat, __WASTE_SATURATE(name(x, y)))
__WASTE_ARITHMETIC(__hadd, +)
__WASTE_ARITHMETIC(__hsub, -)
__WASTE_ARITHMETIC(__hmul, *)
__WASTE_BINARY(__hdiv, __h2div, __WASTE_ROUND(__waste::widen(x) / __waste::widen(y)))

#define __WASTE_EXTREME(name, pair_name, larger, nan_wins)                                         \
  __WASTE_BINARY(name, pair_name,                                                                  \
                 __WASTE_FROM_BITS(__waste::extremeBits<__WASTE_FORMAT>(                           \
                     __waste::bitsOf(x), __waste::bitsOf(y), larger, nan_wins)))
__WASTE_EXTREME(__hmax, __hmax2, true, false)
__WASTE_EXTREME(__hmin, __hmin2, false, false)
__WASTE_EXTREME(__hmax_nan, __hmax2_nan, true, true)
__WASTE_EXTREME(__hmin_nan, __hmin2_nan, false, true)

__WASTE_TERNARY(__hfma, __hfma2,
                __WASTE_FROM_BITS(__waste::fusedBits<__WASTE_FORMAT>(__waste::bitsOf(x),
                                                                     __waste::bitsOf(y),
                                                                     __waste::bitsOf(z))))
__WASTE_TERNARY(__hfma_sat, __hfma2_sat, __WASTE_SATURATE(__hfma(x, y, z)))
__WASTE_TERNARY(__hfma_relu, __hfma2_relu, __hmax_nan(__hfma(x, y, z), __WASTE_FROM_BITS(0)))

__WASTE_HOST_DEVICE bool __hisnan(__WASTE_ONE x) {
  return __waste::isNanBits<__WASTE_FORMAT>(__waste::bitsOf(x));
}
__WASTE_HOST_DEVICE __WASTE_TWO __hisnan2(__WASTE_TWO x) {
  return {__WASTE_TRUTH(__hisnan(x.x)), __WASTE_TRUTH(__hisnan(x.y))};
}
__WASTE_HOST_DEVICE int __hisinf(__WASTE_ONE x) {
  return __builtin_isinf_sign(__waste::widen(x));
}

__WASTE_UNARY(__hneg, __hneg2, __WASTE_FROM_BITS(__hisnan(x) ? 0x7fff : __waste::bitsOf(x) ^ 0x8000))
__WASTE_UNARY(__habs, __habs2, __WASTE_FROM_BITS(__hisnan(x) ? 0x7fff : __waste::bitsOf(x) & 0x7fff))

/// x * y + z for complex numbers.
__WASTE_HOST_DEVICE __WASTE_TWO __hcmadd(__WASTE_TWO x, __WASTE_TWO y, __WASTE_TWO z) {
  return {__hfma(__hneg(x.y), y.y, __hfma(x.x, y.x, z.x)), __hfma(x.y, y.x, __hfma(x.x, y.y, z.y))};
}

#define __WASTE_TEST(name, result)                                                                 \
  __WASTE_HOST_DEVICE bool __h##name(__WASTE_ONE first, __WASTE_ONE second) {                      \
    float x = __waste::widen(first), y = __waste::widen(second);                                   \
    return result;                                                                                 \
  }                                                                                                \
  __WASTE_HOST_DEVICE __WASTE_TWO __h##name##2(__WASTE_TWO x, __WASTE_TWO y) {                     \
    return {__WASTE_TRUTH(__h##name(x.x, y.x)), __WASTE_TRUTH(__h##name(x.y, y.y))};               \
  }                                                                                                \
  __WASTE_HOST_DEVICE unsigned __h##name##2_mask(__WASTE_TWO x, __WASTE_TWO y) {                   \
    return __h##name(x.x, y.x) * 0xffffu | __h##name(x.y, y.y) * 0xffff0000u;                      \
  }                                                                                                \
  __WASTE_HOST_DEVICE bool __hb##name##2(__WASTE_TWO x, __WASTE_TWO y) {                           \
    return __h##name##2_mask(x, y) == 0xffffffff;                                                  \
  }
#define __WASTE_COMPARISON(name, ordered)                                                          \
  __WASTE_TEST(name, ordered)                                                                      \
  __WASTE_TEST(name##u, (ordered) || __builtin_isunordered(x, y))
__WASTE_COMPARISON(eq, x == y)
__WASTE_COMPARISON(ne, __builtin_islessgreater(x, y))
__WASTE_COMPARISON(lt, x < y)
__WASTE_COMPARISON(le, x <= y)
__WASTE_COMPARISON(gt, x > y)
__WASTE_COMPARISON(ge, x >= y)

#define __WASTE_MATH(name, function)                                                               \
  __WASTE_UNARY(h##name, h2##name, __WASTE_ROUND(function(__waste::widen(x))))
__WASTE_MATH(ceil, ceilf)
__WASTE_MATH(floor, floorf)
__WASTE_MATH(rint, rintf)
__WASTE_MATH(trunc, truncf)
__WASTE_MATH(sqrt, sqrtf)
__WASTE_MATH(rsqrt, 1 / sqrtf)
__WASTE_MATH(rcp, 1 /)
__WASTE_MATH(exp, expf)
__WASTE_MATH(exp2, exp2f)
__WASTE_MATH(exp10, exp10f)
__WASTE_MATH(log, logf)
__WASTE_MATH(log2, log2f)
__WASTE_MATH(log10, log10f)
__WASTE_MATH(sin, sinf)
__WASTE_MATH(cos, cosf)
__WASTE_MATH(tanh, tanhf)
__WASTE_MATH(tanh_approx, tanhf)

#define __WASTE_OPERATOR(type, sign, function)                                                     \
  __WASTE_HOST_DEVICE type operator sign(const type &x, const type &y) { return function(x, y); }  \
  __WASTE_HOST_DEVICE type &operator sign##=(type & x, const type & y) { return x = x sign y; }
#define __WASTE_STEP(type, sign, step, one)                                                        \
  __WASTE_HOST_DEVICE type &operator sign(type &x) { return x step one; }                          \
  __WASTE_HOST_DEVICE type operator sign(type &x, int) {                                           \
    type old = x;                                                                                  \
    sign x;                                                                                        \
    return old;                                                                                    \
  }
#define __WASTE_RELATION(type, sign, function)                                                     \
  __WASTE_HOST_DEVICE bool operator sign(const type &x, const type &y) { return function(x, y); }
#define __WASTE_OPERATORS(type, suffix, test, one)                                                 \
  __WASTE_OPERATOR(type, +, __hadd##suffix)                                                        \
  __WASTE_OPERATOR(type, -, __hsub##suffix)                                                        \
  __WASTE_OPERATOR(type, *, __hmul##suffix)                                                        \
  __WASTE_OPERATOR(type, /, __h##suffix##div)                                                      \
  __WASTE_STEP(type, ++, +=, one)                                                                  \
  __WASTE_STEP(type, --, -=, one)                                                                  \
  __WASTE_HOST_DEVICE type operator+(const type &x) { return x; }                                  \
  __WASTE_HOST_DEVICE type operator-(const type &x) { return __hneg##suffix(x); }                  \
  __WASTE_RELATION(type, ==, test##eq##suffix)                                                     \
  __WASTE_RELATION(type, !=, test##neu##suffix)                                                    \
  __WASTE_RELATION(type, <, test##lt##suffix)                                                      \
  __WASTE_RELATION(type, <=, test##le##suffix)                                                     \
  __WASTE_RELATION(type, >, test##gt##suffix)                                                      \
  __WASTE_RELATION(type, >=, test##ge##suffix)
#if __WASTE_HAS_OPERATORS
__WASTE_OPERATORS(__WASTE_ONE, , __h, __WASTE_TRUTH(true))
#endif
#if __WASTE_HAS_PAIR_OPERATORS
__WASTE_OPERATORS(__WASTE_TWO, 2, __hb, __WASTE_TWO(__WASTE_TRUTH(true), __WASTE_TRUTH(true)))
#endif

#undef __WASTE_UNARY
#undef __WASTE_BINARY
#undef __WASTE_TERNARY
#undef __WASTE_SATURATE
#undef __WASTE_ARITHMETIC
#undef __WASTE_EXTREME
#undef __WASTE_TEST
#undef __WASTE_COMPARISON
#undef __WASTE_MATH
#undef __WASTE_OPERATOR
#undef __WASTE_STEP
#undef __WASTE_RELATION
#undef __WASTE_OPERATORS
