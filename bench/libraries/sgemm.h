// The product of two square matrices.
#pragma once

#include "bench.h"

constexpr int n = 2048;

inline bench::Array<float> factor(uint32_t seed) {
  return bench::random_array<float>(size_t{n} * n, seed, -1, 1);
}
