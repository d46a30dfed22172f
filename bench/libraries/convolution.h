// A 3 x 3 layer of ResNet, with the channels last.
#pragma once

#include "bench.h"

constexpr int batch = 16, channels = 64, edge = 56;

inline bench::Array<float> images() {
  return bench::random_array<float>(size_t{batch} * channels * edge * edge, 1, 0, 1);
}
inline bench::Array<float> filters() {
  return bench::random_array<float>(size_t{channels} * channels * 9, 2, 0, 1);
}
