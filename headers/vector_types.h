/* CUDA's short vectors (char1 to double4) and dim3, for C and C++. */
#ifndef __VECTOR_TYPES_H__
#define __VECTOR_TYPES_H__

#include "host_defines.h"

/* The element types, by the stem of their vectors' names. */
#define __WASTE_NARROW_ELEMENTS(APPLY)                                                             \
  APPLY(char, signed char)                                                                         \
  APPLY(uchar, unsigned char)                                                                      \
  APPLY(short, short)                                                                              \
  APPLY(ushort, unsigned short)                                                                    \
  APPLY(int, int)                                                                                  \
  APPLY(uint, unsigned int)                                                                        \
  APPLY(float, float)
#define __WASTE_WIDE_ELEMENTS(APPLY)                                                               \
  APPLY(long, long)                                                                                \
  APPLY(ulong, unsigned long)                                                                      \
  APPLY(longlong, long long)                                                                       \
  APPLY(ulonglong, unsigned long long)                                                             \
  APPLY(double, double)

#define __WASTE_VECTOR(name, alignment, ...)                                                       \
  typedef struct __attribute__((__aligned__(alignment))) name {                                    \
    __VA_ARGS__;                                                                                   \
  } name;

#define __WASTE_VECTORS_1_TO_3(stem, element)                                                      \
  __WASTE_VECTOR(stem##1, sizeof(element), element x)                                              \
  __WASTE_VECTOR(stem##2, 2 * sizeof(element), element x, y)                                       \
  __WASTE_VECTOR(stem##3, sizeof(element), element x, y, z)
#define __WASTE_NARROW_VECTOR_4(stem, element)                                                     \
  __WASTE_VECTOR(stem##4, 4 * sizeof(element), element x, y, z, w)
#define __WASTE_WIDE_VECTORS_4(stem, element)                                                      \
  __WASTE_VECTOR(stem##4, 16, element x, y, z, w)                                                  \
  __WASTE_VECTOR(stem##4_16a, 16, element x, y, z, w)                                              \
  __WASTE_VECTOR(stem##4_32a, 32, element x, y, z, w)

__WASTE_NARROW_ELEMENTS(__WASTE_VECTORS_1_TO_3)
__WASTE_NARROW_ELEMENTS(__WASTE_NARROW_VECTOR_4)
__WASTE_WIDE_ELEMENTS(__WASTE_VECTORS_1_TO_3)
__WASTE_WIDE_ELEMENTS(__WASTE_WIDE_VECTORS_4)

#undef __WASTE_VECTOR
#undef __WASTE_VECTORS_1_TO_3
#undef __WASTE_NARROW_VECTOR_4
#undef __WASTE_WIDE_VECTORS_4

#if defined(__cplusplus) && __cplusplus >= 201103L
#define __WASTE_CONSTEXPR constexpr
#else
#define __WASTE_CONSTEXPR
#endif

typedef struct dim3 {
  unsigned int x, y, z;
#ifdef __cplusplus
  __host__ __device__ __WASTE_CONSTEXPR dim3(unsigned int vx = 1, unsigned int vy = 1,
                                             unsigned int vz = 1)
      : x(vx), y(vy), z(vz) {}
  __host__ __device__ __WASTE_CONSTEXPR dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
#if __cplusplus >= 201103L
  __host__ __device__ constexpr operator uint3() const { return uint3{x, y, z}; }
#else
  __host__ __device__ operator uint3() const {
    uint3 v = {x, y, z};
    return v;
  }
#endif
#endif
} dim3;

#undef __WASTE_CONSTEXPR

#endif
