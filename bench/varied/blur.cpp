#include "problems.h"

int main() {
  using namespace bench;
  Blur p;
  constexpr int side = Blur::side, radius = Blur::radius;
  Array<float> out(p.image.size());
  double ms = best_ms([&] {
#pragma omp parallel for
    for (int y = 0; y < side; ++y) {
      float *sums = &out[y * side];
      std::fill_n(sums, side, 0);
      for (int row = std::max(y - radius, 0); row <= std::min(y + radius, side - 1); ++row) {
        float padded[side + 2 * radius] = {};
        std::copy_n(&p.image[row * side], side, padded + radius);
        const float *weights = &p.weights[(row - y + radius) * p.width];
#pragma omp simd
        for (int x = 0; x < side; ++x) {
          float sum = sums[x];
#pragma unroll
          for (int dx = 0; dx < Blur::width; ++dx)
            sum += weights[dx] * padded[x + dx];
          sums[x] = sum;
        }
      }
    }
  });
  report("blur", ms, out);
}
