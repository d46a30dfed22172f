// No tiling; the loops are ordered so that the innermost one walks along rows.
#include "problems.h"

static void matmul(const float *a, const float *b, float *c, int n) {
#pragma omp parallel for
  for (int row = 0; row < n; ++row) {
    std::fill_n(c + row * n, n, 0.0f);
    for (int k = 0; k < n; ++k) {
      float scale = a[row * n + k];
#pragma omp simd
      for (int col = 0; col < n; ++col)
        c[row * n + col] += scale * b[k * n + col];
    }
  }
}

int main() {
  using namespace bench;
  Matmul p;
  Array<float> c(p.n * p.n);
  double ms = best_ms([&] { matmul(p.a.data(), p.b.data(), c.data(), p.n); });
  report("matmul_naive", ms, c);
}
