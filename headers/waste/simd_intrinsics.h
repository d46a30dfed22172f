// The SIMD video intrinsics, and the fused minimums and maximums for dynamic programming.
#ifndef WASTE_SIMD_INTRINSICS_H
#define WASTE_SIMD_INTRINSICS_H

#include "min_max.h"
#include "ops/packed.h"

#define __WASTE_UNARY(name, result)                                                                \
  __WASTE_DEVICE unsigned __v##name(unsigned x) { return result; }
#define __WASTE_BINARY(name, result)                                                               \
  __WASTE_DEVICE unsigned __v##name(unsigned x, unsigned y) { return result; }
#define __WASTE_EACH(name, part, operation, clamps)                                                \
  __WASTE_BINARY(name, __waste::eachPart<part>(__waste::Packed::operation, x, y, clamps))
#define __WASTE_COMPARISON(name, part, operation)                                                  \
  __WASTE_EACH(set##name, part, operation, false)                                                  \
  __WASTE_BINARY(cmp##name, __vset##name(x, y) * ((1u << 8 * sizeof(part)) - 1))

// The suffix is s or u, and then the number of parts.
#define __WASTE_SIGNED_OR_NOT(sign, count, part)                                                   \
  __WASTE_EACH(add##sign##s##count, part, Sum, true)                                               \
  __WASTE_EACH(sub##sign##s##count, part, Difference, true)                                        \
  __WASTE_EACH(absdiff##sign##count, part, Distance, false)                                        \
  __WASTE_EACH(avg##sign##count, part, RoundedMean, false)                                         \
  __WASTE_EACH(max##sign##count, part, Larger, false)                                              \
  __WASTE_EACH(min##sign##count, part, Smaller, false)                                             \
  __WASTE_COMPARISON(gt##sign##count, part, Above)                                                 \
  __WASTE_COMPARISON(ge##sign##count, part, AtLeast)                                               \
  __WASTE_COMPARISON(lt##sign##count, part, Below)                                                 \
  __WASTE_COMPARISON(le##sign##count, part, AtMost)                                                \
  __WASTE_BINARY(sad##sign##count, __waste::sumOfDistances<part>(x, y))
#define __WASTE_VIDEO(count, part)                                                                 \
  __WASTE_SIGNED_OR_NOT(s, count, signed part)                                                     \
  __WASTE_SIGNED_OR_NOT(u, count, unsigned part)                                                   \
  __WASTE_EACH(add##count, unsigned part, Sum, false)                                              \
  __WASTE_EACH(sub##count, unsigned part, Difference, false)                                       \
  __WASTE_EACH(haddu##count, unsigned part, MeanDown, false)                                       \
  __WASTE_COMPARISON(eq##count, unsigned part, Equal)                                              \
  __WASTE_COMPARISON(ne##count, unsigned part, Unequal)                                            \
  __WASTE_UNARY(neg##count, __vsub##count(0, x))                                                   \
  __WASTE_UNARY(negss##count, __vsubss##count(0, x))                                               \
  __WASTE_UNARY(abs##count, __vabsdiffs##count(x, 0))                                              \
  __WASTE_UNARY(absss##count, __vmaxs##count(x, __vnegss##count(x)))
__WASTE_VIDEO(2, short)
__WASTE_VIDEO(4, char)

#define __WASTE_OF_THREE(type, name, result)                                                       \
  __WASTE_HOST_DEVICE type __vi##name(type x, type y, type z) { return result; }
#define __WASTE_FUSED(name, suffix, type, pick, sum)                                               \
  __WASTE_OF_THREE(type, name##3_##suffix, pick(pick(x, y), z))                                    \
  __WASTE_OF_THREE(type, add##name##_##suffix, pick(sum, z))
#define __WASTE_RECTIFIED(name, suffix, type)                                                      \
  __WASTE_HOST_DEVICE type __vi##name##_##suffix##_relu(type x, type y) {                          \
    return __vimax3_##suffix(__vi##name##3_##suffix(x, y, y), 0, 0);                               \
  }                                                                                                \
  __WASTE_OF_THREE(type, name##3_##suffix##_relu,                                                  \
                   __vimax3_##suffix(__vi##name##3_##suffix(x, y, z), 0, 0))                       \
  __WASTE_OF_THREE(type, add##name##_##suffix##_relu,                                              \
                   __vimax3_##suffix(__viadd##name##_##suffix(x, y, z), 0, 0))
#define __WASTE_OF_WORDS(name, suffix, type, pick)                                                 \
  __WASTE_FUSED(name, suffix, type, __waste::pick<type>, static_cast<unsigned>(x) + y)             \
  __WASTE_HOST_DEVICE type __vib##name##_##suffix(type x, type y, bool *is_first) {                \
    *is_first = __waste::pick(x, y) == x;                                                          \
    return __waste::pick(x, y);                                                                    \
  }
#define __WASTE_OF_HALVES(name, suffix, part, operation)                                           \
  namespace __waste {                                                                              \
  __WASTE_HOST_DEVICE unsigned name##_##suffix(unsigned x, unsigned y) {                           \
    return eachPart<part>(Packed::operation, x, y);                                                \
  }                                                                                                \
  }                                                                                                \
  __WASTE_FUSED(name, suffix, unsigned, __waste::name##_##suffix,                                  \
                __waste::eachPart<part>(__waste::Packed::Sum, x, y))                               \
  __WASTE_HOST_DEVICE unsigned __vib##name##_##suffix(unsigned x, unsigned y, bool *high_is_first, \
                                                      bool *low_is_first) {                        \
    unsigned picked = __waste::name##_##suffix(x, y);                                              \
    *high_is_first = (picked ^ x) >> 16 == 0;                                                      \
    *low_is_first = (picked ^ x) << 16 == 0;                                                       \
    return picked;                                                                                 \
  }
#define __WASTE_EXTREMES(name, pick, operation)                                                    \
  __WASTE_OF_WORDS(name, s32, int, pick)                                                           \
  __WASTE_OF_WORDS(name, u32, unsigned, pick)                                                      \
  __WASTE_OF_HALVES(name, s16x2, short, operation)                                                 \
  __WASTE_OF_HALVES(name, u16x2, unsigned short, operation)                                        \
  __WASTE_RECTIFIED(name, s32, int)                                                                \
  __WASTE_RECTIFIED(name, s16x2, unsigned)
__WASTE_EXTREMES(max, maximum, Larger)
__WASTE_EXTREMES(min, minimum, Smaller)

#undef __WASTE_UNARY
#undef __WASTE_BINARY
#undef __WASTE_EACH
#undef __WASTE_COMPARISON
#undef __WASTE_SIGNED_OR_NOT
#undef __WASTE_VIDEO
#undef __WASTE_OF_THREE
#undef __WASTE_FUSED
#undef __WASTE_RECTIFIED
#undef __WASTE_OF_WORDS
#undef __WASTE_OF_HALVES
#undef __WASTE_EXTREMES

#endif
