// A strip of pixels iterates together until all of them have escaped.
#include "problems.h"

constexpr int strip = 32;
static_assert(bench::Mandelbrot::width % strip == 0);

static void mandelbrot(int *counts, int width, int height, float left, float top, float step,
                       int limit) {
#pragma omp parallel for schedule(dynamic)
  for (int row = 0; row < height; ++row)
    for (int col = 0; col < width; col += strip) {
      float x[strip] = {}, y[strip] = {};
      int count[strip] = {};
      for (int round = 0, any_inside = 1; round < limit && any_inside; ++round) {
        any_inside = 0;
#pragma omp simd reduction(| : any_inside)
        for (int i = 0; i < strip; ++i) {
          int inside = x[i] * x[i] + y[i] * y[i] <= 4.0f;
          float next_x = x[i] * x[i] - y[i] * y[i] + (left + (col + i) * step);
          y[i] = 2.0f * x[i] * y[i] + (top + row * step);
          x[i] = next_x;
          count[i] += inside;
          any_inside |= inside;
        }
      }
      std::copy_n(count, strip, counts + row * width + col);
    }
}

int main() {
  using namespace bench;
  Mandelbrot p;
  Array<int> counts(p.width * p.height);
  double ms = best_ms(
      [&] { mandelbrot(counts.data(), p.width, p.height, p.left, p.top, p.step, p.limit); });
  report("mandelbrot", ms, p.total(counts));
}
