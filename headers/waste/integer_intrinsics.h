// The integer intrinsics.
#ifndef WASTE_INTEGER_INTRINSICS_H
#define WASTE_INTEGER_INTRINSICS_H

#include "../vector_types.h"
#include "ops/floating.h"
#include "ops/integer.h"

__WASTE_DEVICE int __popc(unsigned x) { return __builtin_popcount(x); }
__WASTE_DEVICE int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
__WASTE_DEVICE int __clz(int x) { return __builtin_clzg(static_cast<unsigned>(x), 32); }
__WASTE_DEVICE int __clzll(long long x) {
  return __builtin_clzg(static_cast<unsigned long long>(x), 64);
}
__WASTE_DEVICE int __ffs(int x) { return __builtin_ffs(x); }
__WASTE_DEVICE int __ffsll(long long x) { return __builtin_ffsll(x); }
__WASTE_DEVICE unsigned __brev(unsigned x) { return __builtin_bitreverse32(x); }
__WASTE_DEVICE unsigned long long __brevll(unsigned long long x) {
  return __builtin_bitreverse64(x);
}
__WASTE_HOST_DEVICE unsigned short __nv_bswap16(unsigned short x) { return __builtin_bswap16(x); }
__WASTE_HOST_DEVICE unsigned __nv_bswap32(unsigned x) { return __builtin_bswap32(x); }
__WASTE_HOST_DEVICE unsigned long long __nv_bswap64(unsigned long long x) {
  return __builtin_bswap64(x);
}
__WASTE_DEVICE unsigned __fns(unsigned bits, unsigned base, int offset) {
  return __waste::findNthSetBit(bits, base, offset);
}

#define __WASTE_BINARY(type, name, operation)                                                      \
  __WASTE_DEVICE type name(type x, type y) { return __waste::operation(x, y); }
__WASTE_BINARY(int, __mulhi, multiplyHigh)
__WASTE_BINARY(unsigned, __umulhi, multiplyHigh)
__WASTE_BINARY(long long, __mul64hi, multiplyHigh)
__WASTE_BINARY(unsigned long long, __umul64hi, multiplyHigh)
__WASTE_BINARY(int, __mul24, multiply24)
__WASTE_BINARY(unsigned, __umul24, multiply24)
__WASTE_BINARY(int, __hadd, averageDown)
__WASTE_BINARY(unsigned, __uhadd, averageDown)
__WASTE_BINARY(int, __rhadd, averageUp)
__WASTE_BINARY(unsigned, __urhadd, averageUp)
#undef __WASTE_BINARY

__WASTE_DEVICE unsigned __sad(int x, int y, unsigned sum) {
  return __waste::absoluteDifference(x, y) + sum;
}
__WASTE_DEVICE unsigned __usad(unsigned x, unsigned y, unsigned sum) {
  return __waste::absoluteDifference(x, y) + sum;
}

__WASTE_DEVICE unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
  return __waste::permuteBytes(low, high, selector);
}

__WASTE_DEVICE unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return __waste::funnelShiftLeft(low, high, shift & 31);
}
__WASTE_DEVICE unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift) {
  return __waste::funnelShiftLeft(low, high, shift < 32 ? shift : 32);
}
__WASTE_DEVICE unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return __waste::funnelShiftRight(low, high, shift & 31);
}
__WASTE_DEVICE unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift) {
  return __waste::funnelShiftRight(low, high, shift < 32 ? shift : 32);
}

#define __WASTE_DOT_PRODUCTS(word, halves, bytes)                                                  \
  __WASTE_DEVICE word __dp4a(word x, word y, word sum) {                                           \
    return __waste::dotProduct<8>(x, y, sum);                                                      \
  }                                                                                                \
  __WASTE_DEVICE word __dp2a_lo(word x, word y, word sum) {                                        \
    return __waste::dotProduct<16>(x, y, sum);                                                     \
  }                                                                                                \
  __WASTE_DEVICE word __dp2a_hi(word x, word y, word sum) { return __dp2a_lo(x, y >> 16, sum); }   \
  __WASTE_PACKED_FORM(__dp4a, word, bytes, bytes)                                                  \
  __WASTE_PACKED_FORM(__dp2a_lo, word, halves, bytes)                                              \
  __WASTE_PACKED_FORM(__dp2a_hi, word, halves, bytes)
#define __WASTE_PACKED_FORM(name, word, first, second)                                             \
  __WASTE_DEVICE word name(first x, second y, word sum) {                                          \
    return name(__waste::bitCast<word>(x), __waste::bitCast<word>(y), sum);                        \
  }
__WASTE_DOT_PRODUCTS(int, short2, char4)
__WASTE_DOT_PRODUCTS(unsigned, ushort2, uchar4)
#undef __WASTE_DOT_PRODUCTS
#undef __WASTE_PACKED_FORM

#endif
