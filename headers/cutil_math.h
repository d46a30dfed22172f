// Arithmetic on vectors of 2 to 4 floats, ints and unsigneds, in the manner of a shading language.
#pragma GCC system_header
#if __has_include_next(<cutil_math.h>) /* A project's own copy wins. */
#include_next <cutil_math.h>
#elif !defined(CUTIL_MATH_H)
#define CUTIL_MATH_H

#include "cuda_runtime.h"

#include <math.h>

typedef unsigned int uint;
typedef unsigned short ushort;

#ifdef __CUDACC__
#define WASTE_MATH __WASTE_HOST_DEVICE
#else
#define WASTE_MATH inline
// CUDA files have these already.
inline int min(int a, int b) { return a < b ? a : b; }
inline int max(int a, int b) { return a > b ? a : b; }
#if !defined(__GLIBC__) || __GLIBC__ * 100 + __GLIBC_MINOR__ < 242
inline float rsqrtf(float x) { return 1 / sqrtf(x); }
#endif
#endif

WASTE_MATH float lerp(float a, float b, float t) { return a + t * (b - a); }
WASTE_MATH float clamp(float value, float least, float most) {
  return fmaxf(least, fminf(value, most));
}
WASTE_MATH int clamp(int value, int least, int most) { return max(least, min(value, most)); }
WASTE_MATH uint clamp(uint value, uint least, uint most) {
  value = value < most ? value : most;
  return value > least ? value : least;
}
WASTE_MATH float fracf(float value) { return value - floorf(value); }
WASTE_MATH float smoothstep(float from, float to, float value) {
  const float t = clamp((value - from) / (to - from), 0.0f, 1.0f);
  return t * t * (3 - 2 * t);
}

// EACH(term, extra) lists term(component, extra) for the components of a vector.
#define WASTE_EACH2(term, extra) term(x, extra), term(y, extra)
#define WASTE_EACH3(term, extra) WASTE_EACH2(term, extra), term(z, extra)
#define WASTE_EACH4(term, extra) WASTE_EACH3(term, extra), term(w, extra)
#define WASTE_SCALAR(c, unused) s
#define WASTE_UNARY(c, function) function(a.c)
#define WASTE_BINARY(c, function) function(a.c, b.c)
#define WASTE_TERNARY(c, function) function(a.c, b.c, value.c)
#define WASTE_INFIX(c, op) a.c op b.c
#define WASTE_PICK(c, op) a.c op b.c ? a.c : b.c

#define WASTE_OPERATOR(stem, n, op)                                                                \
  WASTE_MATH stem##n operator op(stem##n a, stem##n b) {                                           \
    return make_##stem##n(WASTE_EACH##n(WASTE_INFIX, op));                                         \
  }                                                                                                \
  WASTE_MATH stem##n operator op(stem##n a, stem s) { return a op make_##stem##n(s); }             \
  WASTE_MATH stem##n operator op(stem s, stem##n b) { return make_##stem##n(s) op b; }             \
  WASTE_MATH void operator op##=(stem##n &a, stem##n b) { a = a op b; }                            \
  WASTE_MATH void operator op##=(stem##n &a, stem s) { a = a op s; }

#define WASTE_CONVERSION(stem, n, from)                                                            \
  WASTE_MATH stem##n make_##stem##n(from a) {                                                      \
    return make_##stem##n(WASTE_EACH##n(WASTE_UNARY, stem));                                       \
  }

#define WASTE_COMMON(stem, n, other, another)                                                      \
  WASTE_MATH stem##n make_##stem##n(stem s) {                                                      \
    return make_##stem##n(WASTE_EACH##n(WASTE_SCALAR, 0));                                         \
  }                                                                                                \
  WASTE_CONVERSION(stem, n, other##n)                                                              \
  WASTE_CONVERSION(stem, n, another##n)                                                            \
  WASTE_OPERATOR(stem, n, +)                                                                       \
  WASTE_OPERATOR(stem, n, -)                                                                       \
  WASTE_OPERATOR(stem, n, *)                                                                       \
  WASTE_OPERATOR(stem, n, /)                                                                       \
  WASTE_MATH stem##n clamp(stem##n a, stem##n b, stem##n value) {                                  \
    return make_##stem##n(WASTE_EACH##n(WASTE_TERNARY, clamp));                                    \
  }                                                                                                \
  WASTE_MATH stem##n clamp(stem##n a, stem least, stem most) {                                     \
    return clamp(a, make_##stem##n(least), make_##stem##n(most));                                  \
  }

#define WASTE_INTEGERS(stem, n, other)                                                             \
  WASTE_COMMON(stem, n, other, float)                                                              \
  WASTE_MATH stem##n min(stem##n a, stem##n b) {                                                   \
    return make_##stem##n(WASTE_EACH##n(WASTE_PICK, <));                                           \
  }                                                                                                \
  WASTE_MATH stem##n max(stem##n a, stem##n b) {                                                   \
    return make_##stem##n(WASTE_EACH##n(WASTE_PICK, >));                                           \
  }

#define WASTE_MAP(vector, n, name, function)                                                       \
  WASTE_MATH vector name(vector a) { return make_##vector(WASTE_EACH##n(WASTE_UNARY, function)); }
#define WASTE_ZIP(n, function)                                                                     \
  WASTE_MATH float##n function(float##n a, float##n b) {                                           \
    return make_float##n(WASTE_EACH##n(WASTE_BINARY, function));                                   \
  }

#define WASTE_PRODUCTS(stem)                                                                       \
  WASTE_MATH stem dot(stem##2 a, stem##2 b) { return a.x * b.x + a.y * b.y; }                      \
  WASTE_MATH stem dot(stem##3 a, stem##3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }          \
  WASTE_MATH stem dot(stem##4 a, stem##4 b) {                                                      \
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;                                          \
  }

#define WASTE_RESIZES(stem)                                                                        \
  WASTE_CONVERSION(stem, 2, stem##3)                                                               \
  WASTE_CONVERSION(stem, 3, stem##4)                                                               \
  WASTE_MATH stem##3 make_##stem##3(stem##2 a, stem z = 0) { return make_##stem##3(a.x, a.y, z); } \
  WASTE_MATH stem##4 make_##stem##4(stem##3 a, stem w = 0) {                                       \
    return make_##stem##4(a.x, a.y, a.z, w);                                                       \
  }

#define WASTE_SIZE(n)                                                                              \
  WASTE_COMMON(float, n, int, uint)                                                                \
  WASTE_INTEGERS(int, n, uint)                                                                     \
  WASTE_INTEGERS(uint, n, int)                                                                     \
  WASTE_MAP(int##n, n, operator-, -)                                                               \
  WASTE_MAP(int##n, n, abs, abs)                                                                   \
  WASTE_MAP(float##n, n, operator-, -)                                                             \
  WASTE_MAP(float##n, n, fabs, fabsf)                                                              \
  WASTE_MAP(float##n, n, floorf, floorf)                                                           \
  WASTE_MAP(float##n, n, floor, floorf)                                                            \
  WASTE_MAP(float##n, n, fracf, fracf)                                                             \
  WASTE_ZIP(n, fminf)                                                                              \
  WASTE_ZIP(n, fmaxf)                                                                              \
  WASTE_ZIP(n, fmodf)                                                                              \
  WASTE_MATH float##n lerp(float##n a, float##n b, float t) { return a + t * (b - a); }            \
  WASTE_MATH float##n smoothstep(float##n a, float##n b, float##n value) {                         \
    return make_float##n(WASTE_EACH##n(WASTE_TERNARY, smoothstep));                                \
  }                                                                                                \
  WASTE_MATH float length(float##n a) { return sqrtf(dot(a, a)); }                                 \
  WASTE_MATH float##n normalize(float##n a) { return a * rsqrtf(dot(a, a)); }                      \
  WASTE_MATH float##n reflect(float##n ray, float##n normal) {                                     \
    return ray - 2 * normal * dot(normal, ray);                                                    \
  }

WASTE_PRODUCTS(float)
WASTE_PRODUCTS(int)
WASTE_PRODUCTS(uint)
WASTE_RESIZES(float)
WASTE_RESIZES(int)
WASTE_RESIZES(uint)
WASTE_SIZE(2)
WASTE_SIZE(3)
WASTE_SIZE(4)

WASTE_MATH float3 cross(float3 a, float3 b) {
  return make_float3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

#undef WASTE_BINARY
#undef WASTE_COMMON
#undef WASTE_CONVERSION
#undef WASTE_EACH2
#undef WASTE_EACH3
#undef WASTE_EACH4
#undef WASTE_INFIX
#undef WASTE_INTEGERS
#undef WASTE_MAP
#undef WASTE_MATH
#undef WASTE_OPERATOR
#undef WASTE_PICK
#undef WASTE_PRODUCTS
#undef WASTE_RESIZES
#undef WASTE_SCALAR
#undef WASTE_SIZE
#undef WASTE_TERNARY
#undef WASTE_UNARY
#undef WASTE_ZIP

#endif
