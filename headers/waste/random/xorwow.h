// Marsaglia's XORWOW: a 160-bit xorshift generator plus a counter. Subsequences are 2^67 apart.
#ifndef WASTE_RANDOM_XORWOW_H
#define WASTE_RANDOM_XORWOW_H

#include "jump.h"

typedef struct curandStateXORWOW {
  unsigned d, v[5];
  int boxmuller_flag, boxmuller_flag_double;
  float boxmuller_extra;
  double boxmuller_extra_double;
} curandStateXORWOW_t, curandState_t, curandState;

namespace __waste {

__WASTE_HOST_DEVICE void xorshift(unsigned *v) {
  unsigned mixed = v[0] ^ v[0] >> 2;
  v[0] = v[1], v[1] = v[2], v[2] = v[3], v[3] = v[4];
  v[4] ^= v[4] << 4 ^ mixed ^ mixed << 1;
}

/// A polynomial over GF(2), a bit for each coefficient.
struct XorshiftJump {
  unsigned words[5];

  static __WASTE_HOST_DEVICE XorshiftJump step() { return {{2}}; }
  static __WASTE_HOST_DEVICE XorshiftJump subsequence() {
    return {{0x26294934, 0x77bbc248, 0x1a87dad0, 0x930052d4, 0x947e6dd2}};
  }

  __WASTE_HOST_DEVICE void applyTo(unsigned *v) const { evaluate(v, xorshift); }

  __WASTE_HOST_DEVICE XorshiftJump squared() const {
    XorshiftJump square = *this;
    evaluate(square.words, timesX);
    return square;
  }

private:
  static __WASTE_HOST_DEVICE void timesX(unsigned *p) {
    const unsigned x_to_the_160[] = {0x00060001, 0x08610030, 0x00062121, 0x0f3c0035, 0x00000f0e};
    unsigned overflow = 0 - (p[4] >> 31);
    for (int word = 4; word >= 0; --word)
      p[word] = (p[word] << 1 | (word ? p[word - 1] >> 31 : 0)) ^ (x_to_the_160[word] & overflow);
  }

  /// Applies this polynomial of a linear map to five words.
  template <class TMap> __WASTE_HOST_DEVICE void evaluate(unsigned *operand, TMap map) const {
    unsigned power[5], sum[5] = {};
    for (int word = 0; word < 5; ++word)
      power[word] = operand[word];
    for (unsigned coefficients : words)
      for (int bit = 0; bit < 32; ++bit, map(power))
        for (int word = 0; word < 5; ++word)
          sum[word] ^= power[word] & (0 - (coefficients >> bit & 1));
    for (int word = 0; word < 5; ++word)
      operand[word] = sum[word];
  }
};

constexpr unsigned xorwow_increment = 362437;

} // namespace __waste

__WASTE_HOST_DEVICE unsigned curand(curandStateXORWOW_t *state) {
  __waste::xorshift(state->v);
  state->d += __waste::xorwow_increment;
  return state->v[4] + state->d;
}

__WASTE_HOST_DEVICE void skipahead(unsigned long long count, curandStateXORWOW_t *state) {
  __waste::repeatJump(__waste::XorshiftJump::step(), count, state->v);
  state->d += __waste::xorwow_increment * static_cast<unsigned>(count);
}

__WASTE_HOST_DEVICE void skipahead_sequence(unsigned long long count, curandStateXORWOW_t *state) {
  __waste::repeatJump(__waste::XorshiftJump::subsequence(), count, state->v);
}

// The constants are part of the interface: only with these does a seed give the numbers that it
// gives on a GPU, which programs hold their results to. The six that the scrambled seed is mixed
// into are Marsaglia's starting state. The conformance case curand_device_sequences pins them all.
__WASTE_HOST_DEVICE void curand_init(unsigned long long seed, unsigned long long subsequence,
                                     unsigned long long offset, curandStateXORWOW_t *state) {
  unsigned low = (static_cast<unsigned>(seed) ^ 0xaad26b49) * 1099087573u;
  unsigned high = (static_cast<unsigned>(seed >> 32) ^ 0xf7dcefdd) * 2591861531u;
  curandStateXORWOW_t fresh = {
      6615241 + low + high,
      {123456789 + low, 362436069 ^ low, 521288629 + high, 88675123 ^ high, 5783321 + low},
      0,
      0,
      0,
      0};
  skipahead_sequence(subsequence, &fresh);
  skipahead(offset, &fresh);
  *state = fresh;
}

#endif
