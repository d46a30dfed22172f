// The size and input data of each workload. All three forms of a workload start from these.
#pragma once

#include <numeric>

#include "bench.h"

// Multiplies the size of the workloads whose work is in proportion to it.
#ifndef BENCH_SCALE
#define BENCH_SCALE 1
#endif

namespace bench {

struct Saxpy {
  static constexpr int n = BENCH_SCALE << 24, passes = 8;
  static constexpr float a = 0.75f;
  Array<float> x = random_array<float>(n, 1, -1, 1);
  Array<float> y = random_array<float>(n, 2, -1, 1);
};

// Every pass adds the sum of `values` to one running total.
struct Reduce {
  static constexpr int n = BENCH_SCALE << 24, passes = 8;
  Array<int> values = random_array<int>(n, 1, 0, 16);
};

struct Matmul {
  static constexpr int n = 1152;
  Array<float> a = random_array<float>(n * n, 1, -1, 1);
  Array<float> b = random_array<float>(n * n, 2, -1, 1);
};

struct Transpose {
  static constexpr int n = 5600;
  Array<float> matrix = random_array<float>(n * n, 1, -1, 1);
};

// Heat diffusion on a square plate whose edge keeps its temperature.
struct Stencil {
  static constexpr int n = 2000, steps = 40;
  static constexpr float rate = 0.2f;
  Array<float> plate = random_array<float>(n * n, 1, -1, 1);
};

struct Histogram {
  static constexpr int n = BENCH_SCALE << 26, bins = 256;
  Array<unsigned char> bytes = random_array<unsigned char>(n, 1, 0, bins);
};

// An exclusive prefix sum.
struct Scan {
  static constexpr int n = 1 << 25;
  Array<int> values = random_array<int>(n, 1, 0, 16);
};

// Four floats per body: x, y, z and mass going in; the acceleration and a zero coming out.
struct Nbody {
  static constexpr int n = 12288;
  static constexpr float softening = 0.01f;
  Array<float> bodies = random_array<float>(4 * n, 1, 0, 1);
};

// The result is n call prices followed by n put prices.
struct BlackScholes {
  static constexpr int n = BENCH_SCALE << 23;
  static constexpr float rate = 0.03f, volatility = 0.25f;
  Array<float> spot = random_array<float>(n, 1, 20, 80);
  Array<float> strike = random_array<float>(n, 2, 20, 80);
  Array<float> years = random_array<float>(n, 3, 0.1, 5);
};

struct Mandelbrot {
  static constexpr int width = 2048, height = 1536, limit = 256;
  static constexpr float left = -2.25f, top = -1.125f, step = 3.0f / width;

  // Single pixels near the boundary depend on which multiplies and adds a compiler fuses, so the
  // checksum covers only the total number of iterations.
  static Array<double> total(const Array<int> &counts) {
    return {std::accumulate(counts.begin(), counts.end(), 0.0)};
  }
};

// Tiny launches, with a wait for the device after each batch.
struct Launch {
  static constexpr int n = 256, batches = 2000, batch_size = 10;
  Array<int> counters = random_array<int>(n, 1, 0, 100);
};

} // namespace bench
