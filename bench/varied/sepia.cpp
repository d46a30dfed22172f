#include "problems.h"

int main() {
  using namespace bench;
  Photo p;
  Array<unsigned char> result(p.rgb.size());
  double ms = best_ms([&] {
    for (int pass = 0; pass < p.passes; ++pass)
#pragma omp parallel for
      for (size_t y = 0; y < p.height; ++y) {
        const unsigned char *in = &p.rgb[3 * y * p.width];
        unsigned char *out = &result[3 * y * p.width];
#pragma omp simd
        for (size_t x = 0; x < p.width; ++x) {
          int r = in[3 * x], g = in[3 * x + 1], b = in[3 * x + 2];
          out[3 * x] = std::min(255, (101 * r + 197 * g + 48 * b) >> 8);
          out[3 * x + 1] = std::min(255, (89 * r + 176 * g + 43 * b) >> 8);
          out[3 * x + 2] = (70 * r + 137 * g + 34 * b) >> 8;
        }
      }
  });
  report("sepia", ms, result);
}
