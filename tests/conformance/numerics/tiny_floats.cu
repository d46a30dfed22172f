// Conversions to and from the 8-, 6- and 4-bit formats, bit for bit.
#include "parts/sweep.h"
#include <cuda_fp4.h>

__device__ const unsigned special[] = {0, 0x80000000, 1, 0x400000, 0x400001, 0x3f800000, 0x43e00000, 0x43e80000, 0xc3e80001,
                                       0x47600000, 0x47700000, 0x7f000001, 0x7f800000, 0xff800000, 0x7fc00000, 0xffc00001};
template <class T> __device__ T from(unsigned bits) {
  T value;
  value.__x = bits;
  return value;
}

struct Inputs : Words {
  float f, g;
  unsigned byte;
  __device__ Inputs(unsigned t) : Words(t, special), byte(t % 256) {
    f = __uint_as_float(t < 256 ? a : (a & (t % 2 ? 0x8fffffff : 0x8ff80000)) + 0x38000000);
    g = __uint_as_float(b);
  }
};

#define FORMAT(X, family, format) \
  X(__nv_##family##_##format(f)) X(__nv_##family##_##format(int(a) >> 22)) X(float(from<__nv_##family##_##format>(byte))) \
  X(int(from<__nv_##family##_##format>(byte))) X(__nv_##family##x4_##format(make_float4(f, g, 1, -3))) \
  X(float2(from<__nv_##family##x2_##format>(c)))
#define SWEEP(X) X(f) X(g) X(byte) FORMAT(X, fp8, e4m3) FORMAT(X, fp8, e5m2) FORMAT(X, fp8, e8m0) \
  FORMAT(X, fp6, e2m3) FORMAT(X, fp6, e3m2) FORMAT(X, fp4, e2m1) \
  X(__nv_cvt_float_to_fp8(f, __NV_NOSAT, __NV_E4M3)) X(__nv_cvt_double_to_fp8(f, __NV_NOSAT, __NV_E5M2)) \
  X(__nv_cvt_halfraw2_to_fp8x2(__floats2half2_rn(f, g), __NV_SATFINITE, __NV_E4M3)) \
  X(__nv_cvt_fp8x2_to_halfraw2(c, __NV_E5M2)) X(__nv_cvt_float_to_e8m0(f, __NV_NOSAT, cudaRoundZero)) \
  X(__nv_cvt_float_to_e8m0(g, __NV_NOSAT, cudaRoundPosInf)) X(__nv_cvt_e8m0_to_bf16raw(byte)) \
  X(__nv_cvt_float_to_fp6(f, __NV_E3M2, cudaRoundZero)) X(__nv_cvt_float2_to_fp4x2({f, g}, __NV_E2M1, cudaRoundNearest)) \
  X(__nv_cvt_fp4x2_to_halfraw2(byte, __NV_E2M1))
SWEEP_MAIN(Inputs, SWEEP)
