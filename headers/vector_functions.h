/* make_char1 to make_double4, for C and C++. */
#ifndef __VECTOR_FUNCTIONS_H__
#define __VECTOR_FUNCTIONS_H__

#include "vector_types.h"

#define __WASTE_MAKE(name, parameters, ...)                                                        \
  static __inline__ __host__ __device__ name make_##name parameters {                              \
    name vector = {__VA_ARGS__};                                                                   \
    return vector;                                                                                 \
  }
#define __WASTE_MAKE_4(name, element)                                                              \
  __WASTE_MAKE(name, (element x, element y, element z, element w), x, y, z, w)

#define __WASTE_MAKE_1_TO_4(stem, element)                                                         \
  __WASTE_MAKE(stem##1, (element x), x)                                                            \
  __WASTE_MAKE(stem##2, (element x, element y), x, y)                                              \
  __WASTE_MAKE(stem##3, (element x, element y, element z), x, y, z)                                \
  __WASTE_MAKE_4(stem##4, element)
#define __WASTE_MAKE_ALIGNED(stem, element)                                                        \
  __WASTE_MAKE_4(stem##4_16a, element)                                                             \
  __WASTE_MAKE_4(stem##4_32a, element)

__WASTE_NARROW_ELEMENTS(__WASTE_MAKE_1_TO_4)
__WASTE_WIDE_ELEMENTS(__WASTE_MAKE_1_TO_4)
__WASTE_WIDE_ELEMENTS(__WASTE_MAKE_ALIGNED)

#undef __WASTE_MAKE
#undef __WASTE_MAKE_4
#undef __WASTE_MAKE_1_TO_4
#undef __WASTE_MAKE_ALIGNED

#endif
