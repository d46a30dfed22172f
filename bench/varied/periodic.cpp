#include "problems.h"

static void diffuse(const double *in, double *out) {
  constexpr int n = bench::Cube::side;
#pragma omp parallel for
  for (int z = 0; z < n; ++z)
    for (int y = 0; y < n; ++y) {
      auto row = [&](int j, int k) { return in + ((k + n) % n * n + (j + n) % n) * n; };
      const double *own = row(y, z), *north = row(y - 1, z), *south = row(y + 1, z);
      const double *below = row(y, z - 1), *above = row(y, z + 1);
      auto update = [&](int west, int x, int east) {
        double around = own[west] + own[east] + north[x] + south[x] + below[x] + above[x];
        out[own - in + x] = 0.25 * own[x] + 0.125 * around;
      };
      update(n - 1, 0, 1);
#pragma omp simd
      for (int x = 1; x < n - 1; ++x)
        update(x - 1, x, x + 1);
      update(n - 2, n - 1, 0);
    }
}

int main() {
  using namespace bench;
  Cube p;
  Array<double> even, odd(p.cells.size());
  double ms = best_ms([&] { even = p.cells; },
                      [&] {
                        for (int step = 0; step < p.steps; step += 2) {
                          diffuse(even.data(), odd.data());
                          diffuse(odd.data(), even.data());
                        }
                      });
  report("periodic", ms, even);
}
