// The same number of bytes, in copies of 4 KB and then in copies of 64 MB.
#pragma once

#include "bench.h"

constexpr size_t copy_bytes = size_t{64} << 20, copy_sizes[] = {4096, copy_bytes};

inline bench::Array<unsigned char> bytes_to_copy() {
  return bench::random_array<unsigned char>(copy_bytes, 1, 0, 256);
}
