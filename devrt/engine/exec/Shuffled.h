// The order of blocks and warps under --seed. With no seed, it is the natural one.
#pragma once

#include "devrt/base/options/Options.h"
#include "devrt/engine/exec/Grid.h"

#include <algorithm>
#include <numeric>
#include <random>

namespace waste::exec {

/// The same seed and salt give the same order.
template <class Range> void shuffle(Range &Items, uint64_t Salt) {
  if (uint64_t Seed = runOptions().Seed) {
    std::seed_seq Sequence{Seed, Seed >> 32, Salt};
    std::ranges::shuffle(Items, std::minstd_rand(Sequence));
  }
}

/// Clusters change places only with those that a GPU would hold at the same time, so a block that
/// waits for an earlier one still gets its answer.
inline uint64_t shuffledCluster(const Grid &Whole, uint64_t Turn) {
  if (runOptions().Seed == 0)
    return Turn;
  uint64_t First = Turn - Turn % Whole.MaxResident;
  std::vector<uint64_t> Wave(std::min(Whole.MaxResident, Whole.ClusterCount - First));
  std::iota(Wave.begin(), Wave.end(), First);
  shuffle(Wave, First);
  return Wave[Turn - First];
}

} // namespace waste::exec
