// All that half and bfloat16 have in common. Their headers include this after defining:
//
//   __WASTE_FORMAT                    its entry in ops/small_floats.h
//   __WASTE_ONE, __WASTE_TWO          the struct and its pair; __WASTE_OTHER is the other format's
//   __WASTE_RAW_ONE, __WASTE_RAW_TWO  their plain forms
//   __WASTE_NAME(before, after)       a name with the format's own in the middle
//   __WASTE_HAS_CONVERSIONS, __WASTE_HAS_OPERATORS, __WASTE_HAS_PAIR_OPERATORS

#include "../../vector_types.h"
#include "../ops/small_floats.h"

#include <math.h>

#define __WASTE_FROM_BITS(bits) __WASTE_ONE(__WASTE_RAW_ONE{static_cast<unsigned short>(bits)})
#define __WASTE_ROUND(value) __WASTE_FROM_BITS(__waste::encode<__WASTE_FORMAT>(value))
#define __WASTE_TRUTH(condition)                                                                   \
  __WASTE_FROM_BITS((condition) * (__WASTE_FORMAT::bias << __WASTE_FORMAT::fraction_bits))

#include "types.inc"

namespace __waste {

__WASTE_HOST_DEVICE unsigned short bitsOf(__WASTE_ONE x) { return bitCast<unsigned short>(x); }
__WASTE_HOST_DEVICE float widen(__WASTE_ONE x) { return decode<__WASTE_FORMAT>(bitsOf(x)); }

} // namespace __waste

#include "arithmetic.inc"
#include "conversions.inc"

#ifdef __CUDACC__
#define __WASTE_SHUFFLE(type, bits, name, operand_type)                                            \
  __WASTE_DEVICE type name##_sync(unsigned mask, type value, operand_type operand,                 \
                                  int width = 32) {                                                \
    unsigned word = __waste::bitCast<bits>(value);                                                 \
    return __waste::bitCast<type, bits>(name##_sync(mask, word, operand, width));                  \
  }                                                                                                \
  __WASTE_REPLACEABLE __WASTE_DEVICE type name(type value, operand_type operand, int width = 32) { \
    return name##_sync(__activemask(), value, operand, width);                                     \
  }
#define __WASTE_DEVICE_FUNCTIONS(type, bits, add)                                                  \
  __WASTE_SHUFFLE(type, bits, __shfl, int)                                                         \
  __WASTE_SHUFFLE(type, bits, __shfl_up, unsigned)                                                 \
  __WASTE_SHUFFLE(type, bits, __shfl_down, unsigned)                                               \
  __WASTE_SHUFFLE(type, bits, __shfl_xor, int)                                                     \
  __WASTE_REPLACEABLE __WASTE_DEVICE type atomicAdd(type *address, type value) {                   \
    return __waste::update<bits>(address, [=](type old) { return add(old, value); });              \
  }
__WASTE_DEVICE_FUNCTIONS(__WASTE_ONE, unsigned short, __hadd)
__WASTE_DEVICE_FUNCTIONS(__WASTE_TWO, unsigned, __hadd2)
#undef __WASTE_SHUFFLE
#undef __WASTE_DEVICE_FUNCTIONS
#endif

#undef __WASTE_FROM_BITS
#undef __WASTE_ROUND
#undef __WASTE_TRUTH
#undef __WASTE_FORMAT
#undef __WASTE_ONE
#undef __WASTE_TWO
#undef __WASTE_OTHER
#undef __WASTE_RAW_ONE
#undef __WASTE_RAW_TWO
#undef __WASTE_NAME
#undef __WASTE_HAS_CONVERSIONS
#undef __WASTE_HAS_OPERATORS
#undef __WASTE_HAS_PAIR_OPERATORS
