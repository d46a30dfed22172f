// Sobol sequences in Gray code order: point i is the XOR of the direction vectors that the bits of
// i ^ i / 2 select, and of the scrambling constant c.
#ifndef WASTE_RANDOM_SOBOL_H
#define WASTE_RANDOM_SOBOL_H

#include "../inline.h"

namespace __waste {

template <class TWord> struct Sobol {
  using Word = TWord;
  static constexpr unsigned bits = 8 * sizeof(Word);
  Word i, x, c, direction_vectors[bits];

  __WASTE_HOST_DEVICE void start(const Word *directions, Word scramble, Word index) {
    for (unsigned bit = 0; bit < bits; ++bit)
      direction_vectors[bit] = directions[bit];
    c = scramble;
    moveTo(index);
  }

  __WASTE_HOST_DEVICE void moveTo(Word index) {
    Word point = c;
    unsigned bit = 0;
    for (Word gray = index ^ index >> 1; gray != 0; gray >>= 1, ++bit)
      point ^= gray & 1 ? direction_vectors[bit] : 0;
    i = index, x = point;
  }
};

} // namespace __waste

typedef struct curandStateSobol32 : __waste::Sobol<unsigned> {
} curandStateSobol32_t;
typedef struct curandStateScrambledSobol32 : __waste::Sobol<unsigned> {
} curandStateScrambledSobol32_t;
typedef struct curandStateSobol64 : __waste::Sobol<unsigned long long> {
} curandStateSobol64_t;
typedef struct curandStateScrambledSobol64 : __waste::Sobol<unsigned long long> {
} curandStateScrambledSobol64_t;

template <class TWord> __WASTE_HOST_DEVICE TWord curand(__waste::Sobol<TWord> *state) {
  TWord point = state->x;
  state->x ^= state->direction_vectors[__builtin_ctzll(~state->i | 1ull << (state->bits - 1))];
  ++state->i;
  return point;
}

template <class TWord>
__WASTE_HOST_DEVICE void skipahead(typename __waste::Sobol<TWord>::Word count,
                                   __waste::Sobol<TWord> *state) {
  state->moveTo(state->i + count);
}

template <class TWord>
__WASTE_HOST_DEVICE void curand_init(const TWord *directions,
                                     typename __waste::Sobol<TWord>::Word offset,
                                     __waste::Sobol<TWord> *state) {
  state->start(directions, 0, offset);
}

template <class TWord>
__WASTE_HOST_DEVICE void
curand_init(const TWord *directions, typename __waste::Sobol<TWord>::Word scramble,
            typename __waste::Sobol<TWord>::Word offset, __waste::Sobol<TWord> *state) {
  state->start(directions, scramble, offset);
}

#endif
