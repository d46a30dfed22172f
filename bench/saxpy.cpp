#include "problems.h"

static void saxpy(int n, float a, const float *x, float *y) {
#pragma omp parallel for simd
  for (int i = 0; i < n; ++i)
    y[i] = a * x[i] + y[i];
}

int main() {
  using namespace bench;
  Saxpy p;
  Array<float> y;
  auto reset = [&] { y = p.y; };
  double ms = best_ms(reset, [&] {
    for (int pass = 0; pass < p.passes; ++pass)
      saxpy(p.n, p.a, p.x.data(), y.data());
  });
  report("saxpy", ms, y);
}
