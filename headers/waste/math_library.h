// The math functions and overloads that CUDA adds to those of <math.h>.
#ifndef WASTE_MATH_LIBRARY_H
#define WASTE_MATH_LIBRARY_H

#include "math/bessel.h"
#include "math/error_functions.h"
#include "math/half_turns.h"
#include "math/roots.h"

#include <math.h>

// name for double and for float, and namef.
#define __WASTE_THREE_FORMS(specifiers, name, result)                                              \
  specifiers double name(double x) { return result; }                                              \
  specifiers float name(float x) { return result; }                                                \
  specifiers float name##f(float x) { return result; }

#define __WASTE_ALSO_IN_C23 __WASTE_OVERRIDES_LIBC __WASTE_HOST_DEVICE
__WASTE_THREE_FORMS(__WASTE_ALSO_IN_C23, rsqrt, 1 / __waste::root(x))
__WASTE_THREE_FORMS(__WASTE_ALSO_IN_C23, sinpi, __waste::ofHalfTurns(x).sine)
__WASTE_THREE_FORMS(__WASTE_ALSO_IN_C23, cospi, __waste::ofHalfTurns(x).cosine)
__WASTE_THREE_FORMS(__WASTE_HOST_DEVICE, rcbrt, __waste::reciprocalCubeRoot(x))
__WASTE_THREE_FORMS(__WASTE_HOST_DEVICE, erfcx, __waste::scaledErfc(x))
__WASTE_THREE_FORMS(__WASTE_HOST_DEVICE, erfinv, __waste::inverseErf(x))
__WASTE_THREE_FORMS(__WASTE_HOST_DEVICE, erfcinv, __waste::inverseErfc(x))
__WASTE_THREE_FORMS(__WASTE_HOST_DEVICE, normcdf, __waste::normalDistribution(x))
__WASTE_THREE_FORMS(__WASTE_HOST_DEVICE, normcdfinv, __waste::inverseNormalDistribution(x))
__WASTE_THREE_FORMS(__WASTE_DEVICE, cyl_bessel_i0, __waste::modifiedBessel(0, x))
__WASTE_THREE_FORMS(__WASTE_DEVICE, cyl_bessel_i1, __waste::modifiedBessel(1, x))
#undef __WASTE_ALSO_IN_C23
#undef __WASTE_THREE_FORMS

#define __WASTE_SINE_AND_COSINE(type, name)                                                        \
  __WASTE_HOST_DEVICE void name(type x, type *sine, type *cosine) {                                \
    __waste::SineAndCosine<type> result = __waste::ofHalfTurns(x);                                 \
    *sine = result.sine;                                                                           \
    *cosine = result.cosine;                                                                       \
  }
__WASTE_SINE_AND_COSINE(double, sincospi)
__WASTE_SINE_AND_COSINE(float, sincospi)
__WASTE_SINE_AND_COSINE(float, sincospif)
#undef __WASTE_SINE_AND_COSINE

#define __WASTE_LENGTH(type, name, parameters, arguments)                                          \
  __WASTE_DEVICE type name parameters { return __waste::squares arguments.length(); }              \
  __WASTE_DEVICE type r##name parameters { return __waste::squares arguments.reciprocalLength(); }
#define __WASTE_LENGTHS(type, suffix)                                                              \
  __WASTE_LENGTH(type, norm3d##suffix, (type x, type y, type z), (x, y, z))                        \
  __WASTE_LENGTH(type, norm4d##suffix, (type x, type y, type z, type w), (x, y, z, w))             \
  __WASTE_LENGTH(type, norm##suffix, (int count, const type *elements), (count, elements))         \
  __WASTE_DEVICE type rhypot##suffix(type x, type y) {                                             \
    return __waste::squares(x, y).reciprocalLength();                                              \
  }
__WASTE_LENGTHS(double, )
__WASTE_LENGTHS(float, f)
#undef __WASTE_LENGTH
#undef __WASTE_LENGTHS

// Float overloads of the C library's functions that <cmath> does not know.
__WASTE_HOST_DEVICE float exp10(float x) { return exp10f(x); }
__WASTE_HOST_DEVICE void sincos(float x, float *sine, float *cosine) { sincosf(x, sine, cosine); }
__WASTE_HOST_DEVICE float j0(float x) { return j0f(x); }
__WASTE_HOST_DEVICE float j1(float x) { return j1f(x); }
__WASTE_HOST_DEVICE float jn(int order, float x) { return jnf(order, x); }
__WASTE_HOST_DEVICE float y0(float x) { return y0f(x); }
__WASTE_HOST_DEVICE float y1(float x) { return y1f(x); }
__WASTE_HOST_DEVICE float yn(int order, float x) { return ynf(order, x); }

#define __WASTE_CLASSIFY(name, result)                                                             \
  __WASTE_OVERRIDES_LIBC __WASTE_HOST_DEVICE int name(double x) { return result; }                 \
  __WASTE_OVERRIDES_LIBC __WASTE_HOST_DEVICE int name##f(float x) { return result; }
__WASTE_CLASSIFY(__isnan, __builtin_isnan(x))
__WASTE_CLASSIFY(__isinf, __builtin_isinf(x))
__WASTE_CLASSIFY(__finite, __builtin_isfinite(x))
__WASTE_CLASSIFY(__signbit, __waste::hasSignBit(x))
#undef __WASTE_CLASSIFY

#endif
