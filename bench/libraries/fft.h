// A batch of complex transforms in single precision.
#pragma once

#include "bench.h"

constexpr int length = 4096, batch = 1024;

inline bench::Array<float> signals() {
  return bench::random_array<float>(size_t{2} * length * batch, 1, 0, 1);
}
