// L'Ecuyer's MRG32k3a: the difference of two recurrences of order 3. Subsequences are 2^76 apart,
// and sequences 2^127.
#ifndef WASTE_RANDOM_MRG32K3A_H
#define WASTE_RANDOM_MRG32K3A_H

#include "jump.h"

typedef struct curandStateMRG32k3a {
  unsigned s1[3], s2[3];
  int boxmuller_flag, boxmuller_flag_double;
  float boxmuller_extra;
  double boxmuller_extra_double;
} curandStateMRG32k3a_t;

namespace __waste {

/// s[3] = k0 s[0] + k1 s[1] + k2 s[2] modulo a prime just below 2^32. An object is a jump.
template <unsigned prime, unsigned k0, unsigned k1, unsigned k2> struct Recurrence {
  static constexpr unsigned modulus = prime;
  unsigned coefficients[3];

  /// x * y + addend. Folding the high word down avoids a division, which vector units lack.
  static __WASTE_HOST_DEVICE unsigned multiply(unsigned x, unsigned y, unsigned addend = 0) {
    unsigned long long sum = 1ull * x * y + addend;
    for (int round = 0; round < 2; ++round)
      sum = (sum >> 32) * (0 - prime) + (sum & 0xffffffff);
    return static_cast<unsigned>(sum < prime ? sum : sum - prime);
  }

  static __WASTE_HOST_DEVICE void advance(unsigned *s) {
    unsigned next = multiply(k0, s[0], k1 ? multiply(k1, s[1]) : multiply(k2, s[2]));
    s[0] = s[1], s[1] = s[2], s[2] = next;
  }

  __WASTE_HOST_DEVICE void applyTo(unsigned *s) const { evaluate(s, advance); }

  __WASTE_HOST_DEVICE Recurrence squared() const {
    Recurrence square = *this;
    evaluate(square.coefficients, timesX);
    return square;
  }

private:
  static_assert(k1 == 0 || k2 == 0, "advance leaves one term out");

  static __WASTE_HOST_DEVICE void timesX(unsigned *p) {
    unsigned top = p[2];
    p[2] = multiply(k2, top, p[1]), p[1] = multiply(k1, top, p[0]), p[0] = multiply(k0, top);
  }

  template <class TMap> __WASTE_HOST_DEVICE void evaluate(unsigned *operand, TMap map) const {
    unsigned power[] = {operand[0], operand[1], operand[2]};
    operand[0] = operand[1] = operand[2] = 0;
    for (int degree = 0; degree < 3; ++degree, map(power))
      for (int index = 0; index < 3; ++index)
        operand[index] = multiply(coefficients[degree], power[index], operand[index]);
  }
};

using FirstRecurrence = Recurrence<4294967087u, 4294967087u - 810728, 1403580, 0>;
using SecondRecurrence = Recurrence<4294944443u, 4294944443u - 1370589, 0, 527612>;

struct MrgJump {
  FirstRecurrence first;
  SecondRecurrence second;

  static __WASTE_HOST_DEVICE MrgJump step() { return {{{0, 1, 0}}, {{0, 1, 0}}}; }
  static __WASTE_HOST_DEVICE MrgJump subsequence() {
    return {{{82758667u, 1871391091u, 4127413238u}}, {{1511326704u, 3759209742u, 1610795712u}}};
  }
  static __WASTE_HOST_DEVICE MrgJump sequence() {
    return {{{2427906178u, 3580155704u, 949770784u}}, {{1464411153u, 277697599u, 1610723613u}}};
  }

  __WASTE_HOST_DEVICE void repeat(unsigned long long times, curandStateMRG32k3a_t *state) const {
    repeatJump(first, times, state->s1);
    repeatJump(second, times, state->s2);
  }
};

} // namespace __waste

/// From 1 to the first modulus.
__WASTE_HOST_DEVICE double curand_MRG32k3a(curandStateMRG32k3a_t *state) {
  __waste::FirstRecurrence::advance(state->s1);
  __waste::SecondRecurrence::advance(state->s2);
  unsigned first = state->s1[2], second = state->s2[2];
  return first - second + (first <= second ? __waste::FirstRecurrence::modulus + 0 : 0);
}

__WASTE_HOST_DEVICE unsigned curand(curandStateMRG32k3a_t *state) {
  return static_cast<unsigned>(curand_MRG32k3a(state) * 1.000000048662);
}

__WASTE_HOST_DEVICE void skipahead(unsigned long long count, curandStateMRG32k3a_t *state) {
  __waste::MrgJump::step().repeat(count, state);
}
__WASTE_HOST_DEVICE void skipahead_subsequence(unsigned long long count,
                                               curandStateMRG32k3a_t *state) {
  __waste::MrgJump::subsequence().repeat(count, state);
}
__WASTE_HOST_DEVICE void skipahead_sequence(unsigned long long count,
                                            curandStateMRG32k3a_t *state) {
  __waste::MrgJump::sequence().repeat(count, state);
}

__WASTE_HOST_DEVICE void curand_init(unsigned long long seed, unsigned long long subsequence,
                                     unsigned long long offset, curandStateMRG32k3a_t *state) {
  unsigned low = seed ? static_cast<unsigned>(seed) ^ 0x55555555 : 1;
  unsigned high = seed ? static_cast<unsigned>(seed >> 32) ^ 0xaaaaaaaa : 1;
  curandStateMRG32k3a_t fresh = {};
  for (int index = 0; index < 3; ++index) {
    fresh.s1[index] = __waste::FirstRecurrence::multiply(12345, index == 1 ? high : low);
    fresh.s2[index] = __waste::SecondRecurrence::multiply(12345, index == 1 ? low : high);
  }
  skipahead_subsequence(subsequence, &fresh);
  skipahead(offset, &fresh);
  *state = fresh;
}

#endif
