// cuRAND's device API. It works in host code too.
#ifndef CURAND_KERNEL_H_
#define CURAND_KERNEL_H_

#include "curand.h"
#include "curand_globals.h"
#include "curand_mtgp32.h"
#include "waste/random/distributions.h"

#define __WASTE_DRAW template <class TState> __WASTE_HOST_DEVICE

__WASTE_DRAW float curand_uniform(TState *state) { return __waste::drawFloat(state); }
__WASTE_DRAW double curand_uniform_double(TState *state) { return __waste::drawDouble(state); }

__WASTE_DRAW float2 curand_normal2(TState *state) {
  float radial = __waste::drawFloat(state);
  return __waste::normalPair(radial, __waste::drawFloat(state));
}
__WASTE_DRAW double2 curand_normal2_double(TState *state) {
  double radial = __waste::drawDouble(state);
  return __waste::normalPair(radial, __waste::drawDouble(state));
}

#define __WASTE_NORMALS(real, suffix, f)                                                           \
  __WASTE_DRAW real##2 curand_log_normal2##suffix(TState *state, real mean, real deviation) {      \
    real##2 pair = curand_normal2##suffix(state);                                                  \
    return {exp##f(mean + deviation * pair.x), exp##f(mean + deviation * pair.y)};                 \
  }                                                                                                \
  __WASTE_DRAW real curand_normal##suffix(TState *state) {                                         \
    return __waste::oneOfPair(state->boxmuller_flag##suffix, state->boxmuller_extra##suffix,       \
                              __waste::normal_spare,                                               \
                              [=] { return curand_normal2##suffix(state); });                      \
  }                                                                                                \
  __WASTE_DRAW real curand_log_normal##suffix(TState *state, real mean, real deviation) {          \
    return __waste::oneOfPair(state->boxmuller_flag##suffix, state->boxmuller_extra##suffix,       \
                              __waste::log_normal_spare,                                           \
                              [=] { return curand_log_normal2##suffix(state, mean, deviation); }); \
  }
__WASTE_NORMALS(float, , f)
__WASTE_NORMALS(double, _double, )

#define __WASTE_QUASI_NORMALS(type, real, suffix, f)                                               \
  __WASTE_HOST_DEVICE real curand_normal##suffix(type *state) {                                    \
    return __waste::normalAt<real>(curand(state));                                                 \
  }                                                                                                \
  __WASTE_HOST_DEVICE real curand_log_normal##suffix(type *state, real mean, real deviation) {     \
    return exp##f(mean + deviation * curand_normal##suffix(state));                                \
  }
#define __WASTE_DOUBLE_OF_ONE_WORD(type)                                                           \
  __WASTE_HOST_DEVICE double curand_uniform_double(type *state) {                                  \
    return __waste::unitDouble(curand(state));                                                     \
  }
#define __WASTE_QUASI(type)                                                                        \
  __WASTE_DOUBLE_OF_ONE_WORD(type)                                                                 \
  __WASTE_QUASI_NORMALS(type, float, , f)                                                          \
  __WASTE_QUASI_NORMALS(type, double, _double, )
__WASTE_QUASI(curandStateSobol32_t)
__WASTE_QUASI(curandStateSobol64_t)
__WASTE_QUASI(curandStateScrambledSobol32_t)
__WASTE_QUASI(curandStateScrambledSobol64_t)
__WASTE_DOUBLE_OF_ONE_WORD(curandStatePhilox4_32_10_t)

__WASTE_DRAW unsigned curand_poisson(TState *state, double mean) {
  if (mean < 64)
    return __waste::poissonByProduct(state, float(mean));
  if (mean <= 4000)
    return __waste::poissonByRejection(state, mean);
  return unsigned(sqrt(mean) * curand_normal_double(state) + mean + 0.5);
}

__WASTE_DRAW unsigned curand_discrete(TState *state, curandDiscreteDistribution_t table) {
  return table->first + __waste::countBelow(reinterpret_cast<const double *>(table + 1),
                                            table->count, curand_uniform_double(state));
}

// Philox makes four words at a time. The elements of a braced list are evaluated in order.
#define __WASTE_PHILOX curandStatePhilox4_32_10_t *state
__WASTE_HOST_DEVICE float4 curand_uniform4(__WASTE_PHILOX) {
  using __waste::unitFloat;
  uint4 words = curand4(state);
  return {unitFloat(words.x), unitFloat(words.y), unitFloat(words.z), unitFloat(words.w)};
}
__WASTE_HOST_DEVICE double2 curand_uniform2_double(__WASTE_PHILOX) {
  uint4 words = curand4(state);
  return {__waste::unitDouble(words.x, words.y), __waste::unitDouble(words.z, words.w)};
}
__WASTE_HOST_DEVICE uint4 curand_poisson4(__WASTE_PHILOX, double mean) {
  return {curand_poisson(state, mean), curand_poisson(state, mean), curand_poisson(state, mean),
          curand_poisson(state, mean)};
}
__WASTE_HOST_DEVICE uint4 curand_discrete4(__WASTE_PHILOX, curandDiscreteDistribution_t table) {
  return {curand_discrete(state, table), curand_discrete(state, table),
          curand_discrete(state, table), curand_discrete(state, table)};
}

#define __WASTE_TWO_PAIRS(real, name, draw_pair, ...)                                              \
  __WASTE_HOST_DEVICE real##4 name(__VA_ARGS__) {                                                  \
    real##2 first = draw_pair, second = draw_pair;                                                 \
    return {first.x, first.y, second.x, second.y};                                                 \
  }
__WASTE_TWO_PAIRS(double, curand_uniform4_double, curand_uniform2_double(state), __WASTE_PHILOX)
__WASTE_TWO_PAIRS(float, curand_normal4, curand_normal2(state), __WASTE_PHILOX)
__WASTE_TWO_PAIRS(double, curand_normal4_double, curand_normal2_double(state), __WASTE_PHILOX)
__WASTE_TWO_PAIRS(float, curand_log_normal4, curand_log_normal2(state, mean, deviation),
                  __WASTE_PHILOX, float mean, float deviation)
__WASTE_TWO_PAIRS(double, curand_log_normal4_double,
                  curand_log_normal2_double(state, mean, deviation), __WASTE_PHILOX, double mean,
                  double deviation)

#undef __WASTE_DRAW
#undef __WASTE_NORMALS
#undef __WASTE_QUASI_NORMALS
#undef __WASTE_DOUBLE_OF_ONE_WORD
#undef __WASTE_QUASI
#undef __WASTE_PHILOX
#undef __WASTE_TWO_PAIRS

#endif
