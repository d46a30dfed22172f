#include "problems.h"

constexpr int tile = 32;
static_assert(bench::Transpose::n % tile == 0);

static void transpose(const float *in, float *out, int n) {
#pragma omp parallel for
  for (int top = 0; top < n; top += tile)
    for (int left = 0; left < n; left += tile)
      for (int y = top; y < top + tile; ++y)
        for (int x = left; x < left + tile; ++x)
          out[y * n + x] = in[x * n + y];
}

int main() {
  using namespace bench;
  Transpose p;
  Array<float> out(p.n * p.n);
  double ms = best_ms([&] { transpose(p.matrix.data(), out.data(), p.n); });
  report("transpose", ms, out);
}
