/* The 4-bit floating-point format, two values to a byte. C has only the raw types. */
#ifndef __CUDA_FP4_H__
#define __CUDA_FP4_H__

#include "cuda_fp6.h"

typedef __nv_fp8_storage_t __nv_fp4_storage_t;
typedef __nv_fp8_storage_t __nv_fp4x2_storage_t;
typedef __nv_fp8x2_storage_t __nv_fp4x4_storage_t;

typedef enum __nv_fp4_interpretation_t { __NV_E2M1 } __nv_fp4_interpretation_t;

#ifdef __cplusplus
#define __CUDA_FP4_TYPES_EXIST__

__WASTE_TINY_STRUCTS(fp4, e2m1, __waste::Saturating<__waste::E2M1>)

__WASTE_HOST_DEVICE __nv_fp4_storage_t __nv_cvt_double_to_fp4(double x, __nv_fp4_interpretation_t,
                                                              cudaRoundMode mode) {
  return __waste::encode<__waste::E2M1>(x, static_cast<__waste::Rounding>(mode));
}

__WASTE_HOST_DEVICE __half_raw __nv_cvt_fp4_to_halfraw(__nv_fp4_storage_t x,
                                                       __nv_fp4_interpretation_t) {
  return __float2half(__waste::decode<__waste::E2M1>(x));
}

__WASTE_TINY_CONVERSIONS(fp4, __nv_fp4_interpretation_t, cudaRoundMode)
#endif

#endif
