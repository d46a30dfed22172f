#include "problems.h"

static void diffuse(const float *in, float *out, int n, float rate) {
#pragma omp parallel for
  for (int y = 1; y < n - 1; ++y)
#pragma omp simd
    for (int i = y * n + 1; i < y * n + n - 1; ++i)
      out[i] = in[i] + rate * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n] - 4.0f * in[i]);
}

int main() {
  using namespace bench;
  Stencil p;
  Array<float> even, odd = p.plate;
  auto reset = [&] { even = p.plate; };
  double ms = best_ms(reset, [&] {
    for (int step = 0; step < p.steps; step += 2) {
      diffuse(even.data(), odd.data(), p.n, p.rate);
      diffuse(odd.data(), even.data(), p.n, p.rate);
    }
  });
  report("stencil", ms, even);
}
