/* Half precision, for device and host code. C has only the raw types. */
#ifndef __CUDA_FP16_H__
#define __CUDA_FP16_H__

typedef struct {
  unsigned short x;
} __half_raw;

typedef struct __attribute__((__aligned__(4))) {
  unsigned short x, y;
} __half2_raw;

#ifdef __cplusplus
#define __CUDA_FP16_TYPES_EXIST__

#ifdef __CUDA_NO_HALF_CONVERSIONS__
#define __WASTE_HAS_CONVERSIONS 0
#else
#define __WASTE_HAS_CONVERSIONS 1
#endif
#ifdef __CUDA_NO_HALF_OPERATORS__
#define __WASTE_HAS_OPERATORS 0
#else
#define __WASTE_HAS_OPERATORS 1
#endif
#ifdef __CUDA_NO_HALF2_OPERATORS__
#define __WASTE_HAS_PAIR_OPERATORS 0
#else
#define __WASTE_HAS_PAIR_OPERATORS 1
#endif
#define __WASTE_FORMAT __waste::Half
#define __WASTE_ONE __half
#define __WASTE_TWO __half2
#define __WASTE_OTHER __nv_bfloat16
#define __WASTE_RAW_ONE __half_raw
#define __WASTE_RAW_TWO __half2_raw
#define __WASTE_NAME(before, after) before##half##after
#include "waste/half/format.inc"

__WASTE_HOST_DEVICE __half2 __half2half2(__half x) { return {x, x}; }

typedef __half __nv_half;
typedef __half2 __nv_half2;
typedef __half_raw __nv_half_raw;
typedef __half2_raw __nv_half2_raw;
#ifndef CUDA_NO_HALF
typedef __half half;
typedef __half2 half2;
typedef __half nv_half;
typedef __half2 nv_half2;
#endif

#define CUDART_ZERO_FP16 __ushort_as_half(0x0000)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)
#endif

#endif
