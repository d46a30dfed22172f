// From a generator's words to uniform, normal and Poisson numbers.
//
// The templates serve any state for which `curand` gives 32 random bits. MRG32k3a, whose range is
// not a power of two, and the Sobol states, which must use one point a number, have overloads.
#ifndef WASTE_RANDOM_DISTRIBUTIONS_H
#define WASTE_RANDOM_DISTRIBUTIONS_H

#include "../math/error_functions.h"
#include "../math/half_turns.h"
#include "mrg32k3a.h"
#include "philox.h"
#include "sobol.h"
#include "xorwow.h"

#include <math.h>

/// What curandCreatePoissonDistribution makes. The `count` running totals follow it in memory.
struct curandDiscreteDistribution_st {
  unsigned first, count;
};

namespace __waste {

// Bits become the middle of their share of (0, 1], as near as the type allows.
__WASTE_HOST_DEVICE float unitFloat(unsigned bits) { return (float(bits) + 0.5f) / 4294967296.0f; }
__WASTE_HOST_DEVICE float unitFloat(unsigned long long bits) {
  return unitFloat(unsigned(bits >> 32));
}
__WASTE_HOST_DEVICE double unitDouble(unsigned bits) { return (bits + 1.0) / 4294967296.0; }
__WASTE_HOST_DEVICE double unitDouble(unsigned long long bits) {
  return (double(bits >> 11) + 0.5) / 9007199254740992.0;
}
__WASTE_HOST_DEVICE double unitDouble(unsigned low, unsigned high) {
  return unitDouble((low ^ 1ull * high << 21) << 11);
}

template <class TState> __WASTE_HOST_DEVICE double drawDouble(TState *state) {
  unsigned low = curand(state);
  return unitDouble(low, curand(state));
}
__WASTE_HOST_DEVICE double drawDouble(curandStateMRG32k3a_t *state) {
  return curand_MRG32k3a(state) * 2.3283065498378288e-10;
}

template <class TState> __WASTE_HOST_DEVICE float drawFloat(TState *state) {
  return unitFloat(curand(state));
}
__WASTE_HOST_DEVICE float drawFloat(curandStateMRG32k3a_t *state) {
  return float(drawDouble(state));
}

/// The Box-Muller transform.
__WASTE_HOST_DEVICE float2 normalPair(float radial, float turns) {
  float radius = sqrtf(-2 * logf(radial));
  SineAndCosine<float> angle = ofHalfTurns(2 * turns);
  return {radius * angle.sine, radius * angle.cosine};
}
__WASTE_HOST_DEVICE double2 normalPair(double radial, double turns) {
  double radius = sqrt(-2 * log(radial));
  SineAndCosine<double> angle = ofHalfTurns(2 * turns);
  return {radius * angle.sine, radius * angle.cosine};
}

/// The normal number at a quantile. The nearer tail is measured, which keeps its precision.
template <class TReal, class TWord> __WASTE_HOST_DEVICE TReal normalAt(TWord quantile) {
  if (sizeof(TReal) < sizeof(TWord))
    return normalAt<TReal>(unsigned(1ull * quantile >> 32));
  bool is_upper = quantile > TWord(1) << (8 * sizeof(TWord) - 1);
  TWord tail = is_upper ? ~quantile : quantile;
  double share = sizeof(TWord) == 4 ? (tail + 0.5) / 4294967296.0 : unitDouble(tail);
  double below = inverseNormalDistribution(share);
  return TReal(is_upper ? -below : below);
}

/// Pairs are handed out one at a time. `kept` says what kind of number `spare` holds, if any.
enum { no_spare, normal_spare, log_normal_spare };
template <class TReal, class TDraw>
__WASTE_HOST_DEVICE TReal oneOfPair(int &kept, TReal &spare, int kind, TDraw draw) {
  if (kept == kind) {
    kept = no_spare;
    return spare;
  }
  auto pair = draw();
  kept = kind, spare = pair.y;
  return pair.x;
}

template <class TState> __WASTE_HOST_DEVICE unsigned poissonByProduct(TState *state, float mean) {
  unsigned count = 0;
  for (float product = expf(mean); (product *= drawFloat(state)) > 1;)
    ++count;
  return count;
}

/// Hoermann's transformed rejection, for a mean of at least 10.
template <class TState>
__WASTE_HOST_DEVICE unsigned poissonByRejection(TState *state, double mean) {
  double b = 0.931 + 2.53 * sqrt(mean), a = -0.059 + 0.02483 * b;
  for (;;) {
    double u = drawDouble(state) - 0.5, v = drawDouble(state), margin = 0.5 - fabs(u);
    double k = floor((2 * a / margin + b) * u + mean + 0.43);
    double hat = (1.1239 + 1.1328 / (b - 3.4)) / (a / (margin * margin) + b);
    if (k >= 0 && log(v * hat) <= k * log(mean) - mean - lgamma(k + 1))
      return unsigned(k);
  }
}

/// How many of the rising totals are below a quantile, which is at most the last.
__WASTE_HOST_DEVICE unsigned countBelow(const double *totals, unsigned count, double quantile) {
  unsigned below = 0;
  for (; count > 1; count -= count / 2)
    below += totals[below + count / 2 - 1] < quantile ? count / 2 : 0;
  return below;
}

} // namespace __waste

#endif
