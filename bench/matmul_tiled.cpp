// Each tile of c is small enough to stay in vector registers.
#include "problems.h"

constexpr int rows = 4, cols = 64;
static_assert(bench::Matmul::n % rows == 0 && bench::Matmul::n % cols == 0);

static void matmul(const float *a, const float *b, float *c, int n) {
#pragma omp parallel for
  for (int col = 0; col < n; col += cols)
    for (int row = 0; row < n; row += rows) {
      float tile[rows][cols] = {};
      for (int k = 0; k < n; ++k)
#pragma unroll
        for (int i = 0; i < rows; ++i)
          for (int j = 0; j < cols; ++j)
            tile[i][j] += a[(row + i) * n + k] * b[k * n + col + j];
      for (int i = 0; i < rows; ++i)
        std::copy_n(tile[i], cols, c + (row + i) * n + col);
    }
}

int main() {
  using namespace bench;
  Matmul p;
  Array<float> c(p.n * p.n);
  double ms = best_ms([&] { matmul(p.a.data(), p.b.data(), c.data(), p.n); });
  report("matmul_tiled", ms, c);
}
