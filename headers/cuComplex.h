/* Complex numbers for C and C++, in host and device code. */
#ifndef CU_COMPLEX_H_
#define CU_COMPLEX_H_

#include "host_defines.h"
#include "vector_types.h"

#include <math.h>

typedef float2 cuFloatComplex;
typedef double2 cuDoubleComplex;
typedef cuFloatComplex cuComplex;

#define __WASTE_COMPLEX_FUNCTION __host__ __device__ static __inline__

/* Division and magnitude scale their operands, so that no square overflows. */
#define __WASTE_COMPLEX(type, real, f)                                                             \
  __WASTE_COMPLEX_FUNCTION type make_##type(real x, real y) {                                      \
    type z;                                                                                        \
    z.x = x;                                                                                       \
    z.y = y;                                                                                       \
    return z;                                                                                      \
  }                                                                                                \
  __WASTE_COMPLEX_FUNCTION real cuCreal##f(type z) { return z.x; }                                 \
  __WASTE_COMPLEX_FUNCTION real cuCimag##f(type z) { return z.y; }                                 \
  __WASTE_COMPLEX_FUNCTION type cuConj##f(type z) { return make_##type(z.x, -z.y); }               \
  __WASTE_COMPLEX_FUNCTION type cuCadd##f(type p, type q) {                                        \
    return make_##type(p.x + q.x, p.y + q.y);                                                      \
  }                                                                                                \
  __WASTE_COMPLEX_FUNCTION type cuCsub##f(type p, type q) {                                        \
    return make_##type(p.x - q.x, p.y - q.y);                                                      \
  }                                                                                                \
  __WASTE_COMPLEX_FUNCTION type cuCmul##f(type p, type q) {                                        \
    return make_##type(p.x * q.x - p.y * q.y, p.x * q.y + p.y * q.x);                              \
  }                                                                                                \
  __WASTE_COMPLEX_FUNCTION type cuCfma##f(type p, type q, type addend) {                           \
    return make_##type(p.x * q.x + addend.x - p.y * q.y, p.x * q.y + addend.y + p.y * q.x);        \
  }                                                                                                \
  __WASTE_COMPLEX_FUNCTION type cuCdiv##f(type p, type q) {                                        \
    real scale = 1 / (fabs##f(q.x) + fabs##f(q.y));                                                \
    type divisor = make_##type(q.x * scale, q.y * scale);                                          \
    type product = cuCmul##f(make_##type(p.x * scale, p.y * scale), cuConj##f(divisor));           \
    scale = 1 / (divisor.x * divisor.x + divisor.y * divisor.y);                                   \
    return make_##type(product.x * scale, product.y * scale);                                      \
  }                                                                                                \
  __WASTE_COMPLEX_FUNCTION real cuCabs##f(type z) { return hypot##f(z.x, z.y); }
__WASTE_COMPLEX(cuFloatComplex, float, f)
__WASTE_COMPLEX(cuDoubleComplex, double, )

__WASTE_COMPLEX_FUNCTION cuComplex make_cuComplex(float x, float y) {
  return make_cuFloatComplex(x, y);
}
__WASTE_COMPLEX_FUNCTION cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex z) {
  return make_cuDoubleComplex(z.x, z.y);
}
__WASTE_COMPLEX_FUNCTION cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex z) {
  return make_cuFloatComplex((float)z.x, (float)z.y);
}

#undef __WASTE_COMPLEX_FUNCTION
#undef __WASTE_COMPLEX

#endif
