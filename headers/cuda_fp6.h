/* The 6-bit floating-point formats, a value to a byte. C has only the raw types. */
#ifndef __CUDA_FP6_H__
#define __CUDA_FP6_H__

#include "cuda_fp8.h"

typedef __nv_fp8_storage_t __nv_fp6_storage_t;
typedef __nv_fp8x2_storage_t __nv_fp6x2_storage_t;
typedef __nv_fp8x4_storage_t __nv_fp6x4_storage_t;

typedef enum __nv_fp6_interpretation_t { __NV_E2M3, __NV_E3M2 } __nv_fp6_interpretation_t;

#ifdef __cplusplus
#define __CUDA_FP6_TYPES_EXIST__

__WASTE_TINY_STRUCTS(fp6, e2m3, __waste::Saturating<__waste::E2M3>)
__WASTE_TINY_STRUCTS(fp6, e3m2, __waste::Saturating<__waste::E3M2>)

__WASTE_HOST_DEVICE __nv_fp6_storage_t __nv_cvt_double_to_fp6(double x,
                                                              __nv_fp6_interpretation_t format,
                                                              cudaRoundMode round_mode) {
  using namespace __waste;
  Rounding mode = static_cast<Rounding>(round_mode);
  return format == __NV_E2M3 ? encode<E2M3>(x, mode) : encode<E3M2>(x, mode);
}

__WASTE_HOST_DEVICE __half_raw __nv_cvt_fp6_to_halfraw(__nv_fp6_storage_t x,
                                                       __nv_fp6_interpretation_t format) {
  using namespace __waste;
  return __float2half(format == __NV_E2M3 ? decode<E2M3>(x) : decode<E3M2>(x));
}

__WASTE_TINY_CONVERSIONS(fp6, __nv_fp6_interpretation_t, cudaRoundMode)
#endif

#endif
