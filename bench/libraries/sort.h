// Random 32-bit keys to sort.
#pragma once

#include "bench.h"

inline bench::Array<uint32_t> unsorted_keys() {
  bench::Array<uint32_t> keys(size_t{16} << 20);
  for (size_t i = 0; i < keys.size(); ++i)
    keys[i] = bench::random_bits(1, i);
  return keys;
}
