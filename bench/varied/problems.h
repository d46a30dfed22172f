// The size and input data of each workload. Both forms of a workload start from these.
#pragma once

#include <cmath>

#include "bench.h"

namespace bench {

// Compressed rows of 4 to 27 entries, within a band around the diagonal.
struct Sparse {
  static constexpr int n = 1 << 19, band = 4096;
  Array<int> starts{0}, columns;
  Array<float> values, x = random_array<float>(n, 3, -1, 1);

  Sparse() {
    for (int row = 0; row < n; ++row) {
      for (int left = 4 + random_bits(1, row) % 24; left > 0; --left)
        columns.push_back((row + random_bits(2, columns.size()) % band) % n);
      starts.push_back(columns.size());
    }
    values = random_array<float>(columns.size(), 4, -1, 1);
  }
};

struct Blur {
  static constexpr int side = 3072, radius = 3, width = 2 * radius + 1;
  Array<float> image = random_array<float>(side * side, 1, -1, 1);
  Array<float> weights = random_array<float>(width * width, 2, 0, 1);
};

struct Softmax {
  static constexpr int rows = 8192, cols = 1000;
  Array<float> x = random_array<float>(rows * cols, 1, -4, 4);
};

// Coordinates are small integers, so no distance depends on how it is summed.
struct Clusters {
  static constexpr int n = 1 << 19, features = 16, centres = 24;
  Array<float> points = whole(n * features, 1), means = whole(centres * features, 2);

  static Array<float> whole(size_t count, uint32_t seed) {
    const Array<int> values = random_array<int>(count, seed, 0, 64);
    return {values.begin(), values.end()};
  }
};

struct Segments {
  static constexpr int n = 1 << 21, length = 512;
  Array<unsigned> keys = random_array<unsigned>(n, 1, 0, 1 << 30);
};

struct Walks {
  static constexpr int n = 1 << 17, steps = 256;
};

// Three bytes a pixel.
struct Photo {
  static constexpr int width = 4000, height = 3000, passes = 4;
  Array<unsigned char> rgb = random_array<unsigned char>(size_t{3} * width * height, 1, 0, 256);
};

struct Cube {
  static constexpr int side = 200, steps = 6;
  Array<double> cells = random_array<double>(side * side * side, 1, -1, 1);
};

struct Words {
  static constexpr int n = 1 << 16, length = 24;
  Array<char> words = random_array<char>(n * length, 1, 'a', 'e');
  Array<char> wanted = random_array<char>(length, 2, 'a', 'e');
};

} // namespace bench
