/* The bfloat16 format, for device and host code. C has only the raw types. */
#ifndef __CUDA_BF16_H__
#define __CUDA_BF16_H__

#include "cuda_fp16.h"

typedef struct {
  unsigned short x;
} __nv_bfloat16_raw;

typedef struct __attribute__((__aligned__(4))) {
  unsigned short x, y;
} __nv_bfloat162_raw;

#ifdef __cplusplus
#define __CUDA_BF16_TYPES_EXIST__

#ifdef __CUDA_NO_BFLOAT16_CONVERSIONS__
#define __WASTE_HAS_CONVERSIONS 0
#else
#define __WASTE_HAS_CONVERSIONS 1
#endif
#ifdef __CUDA_NO_BFLOAT16_OPERATORS__
#define __WASTE_HAS_OPERATORS 0
#else
#define __WASTE_HAS_OPERATORS 1
#endif
#ifdef __CUDA_NO_BFLOAT162_OPERATORS__
#define __WASTE_HAS_PAIR_OPERATORS 0
#else
#define __WASTE_HAS_PAIR_OPERATORS 1
#endif
#define __WASTE_FORMAT __waste::Bfloat16
#define __WASTE_ONE __nv_bfloat16
#define __WASTE_TWO __nv_bfloat162
#define __WASTE_OTHER __half
#define __WASTE_RAW_ONE __nv_bfloat16_raw
#define __WASTE_RAW_TWO __nv_bfloat162_raw
#define __WASTE_NAME(before, after) before##bfloat16##after
__WASTE_BEGIN_KEEPING_DENORMALS
#include "waste/half/format.inc"
__WASTE_END_KEEPING_DENORMALS

__WASTE_HOST_DEVICE __nv_bfloat162 __bfloat162bfloat162(__nv_bfloat16 x) { return {x, x}; }

#ifndef __CUDA_NO_BFLOAT16_CONVERSIONS__
__WASTE_HOST_DEVICE __nv_bfloat16::__nv_bfloat16(__half other)
    : __nv_bfloat16(__half2float(other)) {}
#endif
#ifndef __CUDA_NO_HALF_CONVERSIONS__
__WASTE_HOST_DEVICE __half::__half(__nv_bfloat16 other) : __half(__bfloat162float(other)) {}
#endif

#ifndef CUDA_NO_BFLOAT16
typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;
#endif

#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)
#endif

#endif
