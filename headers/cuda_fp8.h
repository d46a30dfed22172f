/* The 8-bit floating-point formats, for device and host code. C has only the raw types. */
#ifndef __CUDA_FP8_H__
#define __CUDA_FP8_H__

#include "cuda_bf16.h"

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned int __nv_fp8x4_storage_t;

typedef enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE } __nv_saturation_t;
typedef enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 } __nv_fp8_interpretation_t;

#ifdef __cplusplus
#define __CUDA_FP8_TYPES_EXIST__

#include "waste/half/tiny_formats.h"

__WASTE_TINY_STRUCTS(fp8, e4m3, __waste::Saturating<__waste::E4M3>)
__WASTE_TINY_STRUCTS(fp8, e5m2, __waste::Saturating<__waste::E5M2>)
__WASTE_TINY_STRUCTS(fp8, e8m0, __waste::Scaling)

__WASTE_HOST_DEVICE __nv_fp8_storage_t __nv_cvt_double_to_fp8(double x, __nv_saturation_t saturate,
                                                              __nv_fp8_interpretation_t format) {
  using namespace __waste;
  return format == __NV_E4M3 ? encode<E4M3>(x, Rounding::ToNearest, saturate)
                             : encode<E5M2>(x, Rounding::ToNearest, saturate);
}

__WASTE_HOST_DEVICE __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t x,
                                                       __nv_fp8_interpretation_t format) {
  using namespace __waste;
  return __float2half(format == __NV_E4M3 ? decode<E4M3>(x) : decode<E5M2>(x));
}

__WASTE_TINY_CONVERSIONS(fp8, __nv_saturation_t, __nv_fp8_interpretation_t)

__WASTE_HOST_DEVICE __nv_fp8_storage_t __nv_cvt_double_to_e8m0(double x, __nv_saturation_t saturate,
                                                               cudaRoundMode mode) {
  return __waste::encodeScale(x, static_cast<__waste::Rounding>(mode), saturate);
}

__WASTE_TINY_ENCODER(e8m0, float, float, x, __nv_saturation_t, cudaRoundMode)
__WASTE_TINY_ENCODER(e8m0, bfloat16raw, __nv_bfloat16_raw, __bfloat162float(x), __nv_saturation_t,
                     cudaRoundMode)
__WASTE_TINY_PAIR_ENCODER(e8m0, __nv_fp8x2_storage_t, double2, double2, x, __nv_saturation_t,
                          cudaRoundMode)
__WASTE_TINY_PAIR_ENCODER(e8m0, __nv_fp8x2_storage_t, float2, float2, x, __nv_saturation_t,
                          cudaRoundMode)
__WASTE_TINY_PAIR_ENCODER(e8m0, __nv_fp8x2_storage_t, bfloat162raw, __nv_bfloat162_raw,
                          __bfloat1622float2(x), __nv_saturation_t, cudaRoundMode)

__WASTE_HOST_DEVICE __nv_bfloat16_raw __nv_cvt_e8m0_to_bf16raw(__nv_fp8_storage_t x) {
  return __float2bfloat16(__waste::decodeScale(x));
}

__WASTE_HOST_DEVICE __nv_bfloat162_raw __nv_cvt_e8m0x2_to_bf162raw(__nv_fp8x2_storage_t pair) {
  return {__nv_cvt_e8m0_to_bf16raw(pair & 0xff).x, __nv_cvt_e8m0_to_bf16raw(pair >> 8).x};
}
#endif

#endif
