// Philox 4x32-10 of Salmon, Moraes, Dror and Shaw: a cipher of a 128-bit counter, whose high half
// is the subsequence.
#ifndef WASTE_RANDOM_PHILOX_H
#define WASTE_RANDOM_PHILOX_H

#include "../../vector_types.h"
#include "../ops/integer.h"

typedef struct curandStatePhilox4_32_10 {
  uint4 ctr, output;
  uint2 key;
  unsigned STATE; ///< Which word of the output comes next.
  int boxmuller_flag, boxmuller_flag_double;
  float boxmuller_extra;
  double boxmuller_extra_double;
} curandStatePhilox4_32_10_t;

__WASTE_HOST_DEVICE uint4 curand_Philox4x32_10(uint4 block, uint2 key) {
  for (int round = 0; round < 10; ++round) {
    unsigned long long first = 0xd2511f53ull * block.x, second = 0xcd9e8d57ull * block.z;
    block = {unsigned(second >> 32) ^ block.y ^ key.x, unsigned(second),
             unsigned(first >> 32) ^ block.w ^ key.y, unsigned(first)};
    key = {key.x + 0x9e3779b9, key.y + 0xbb67ae85};
  }
  return block;
}

namespace __waste {

__WASTE_HOST_DEVICE void countBlocks(curandStatePhilox4_32_10_t *state, unsigned long long blocks,
                                     unsigned long long subsequences) {
  unsigned long long low = joinWords(state->ctr.x, state->ctr.y) + blocks;
  unsigned long long high = joinWords(state->ctr.z, state->ctr.w) + subsequences + (low < blocks);
  state->ctr = {unsigned(low), unsigned(low >> 32), unsigned(high), unsigned(high >> 32)};
  state->output = curand_Philox4x32_10(state->ctr, state->key);
}

__WASTE_HOST_DEVICE unsigned wordOf(uint4 block, unsigned index) {
  unsigned even = index & 2 ? +block.z : +block.x, odd = index & 2 ? +block.w : +block.y;
  return index & 1 ? odd : even;
}

} // namespace __waste

__WASTE_HOST_DEVICE unsigned curand(curandStatePhilox4_32_10_t *state) {
  unsigned word = __waste::wordOf(state->output, state->STATE);
  state->STATE = (state->STATE + 1) % 4;
  if (state->STATE == 0)
    __waste::countBlocks(state, 1, 0);
  return word;
}

__WASTE_HOST_DEVICE uint4 curand4(curandStatePhilox4_32_10_t *state) {
  uint4 earlier = state->output;
  __waste::countBlocks(state, 1, 0);
  unsigned words[4];
  for (unsigned index = 0; index < 4; ++index) {
    unsigned place = state->STATE + index;
    words[index] =
        place < 4 ? __waste::wordOf(earlier, place) : __waste::wordOf(state->output, place);
  }
  return {words[0], words[1], words[2], words[3]};
}

__WASTE_HOST_DEVICE void skipahead(unsigned long long count, curandStatePhilox4_32_10_t *state) {
  unsigned words = state->STATE + count % 4;
  state->STATE = words % 4;
  __waste::countBlocks(state, count / 4 + words / 4, 0);
}

__WASTE_HOST_DEVICE void skipahead_sequence(unsigned long long count,
                                            curandStatePhilox4_32_10_t *state) {
  __waste::countBlocks(state, 0, count);
}

__WASTE_HOST_DEVICE void curand_init(unsigned long long seed, unsigned long long subsequence,
                                     unsigned long long offset, curandStatePhilox4_32_10_t *state) {
  *state = {{}, {}, {unsigned(seed), unsigned(seed >> 32)}, unsigned(offset % 4), 0, 0, 0, 0};
  __waste::countBlocks(state, offset / 4, subsequence);
}

#endif
