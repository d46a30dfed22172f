// The bodies are split into one array per component so that the inner loop vectorizes.
#include <cmath>

#include "problems.h"

static void accelerate(const float *bodies, float *out, int n, float softening) {
  bench::Array<float> x(n), y(n), z(n), mass(n);
  for (int i = 0; i < n; ++i) {
    x[i] = bodies[4 * i];
    y[i] = bodies[4 * i + 1];
    z[i] = bodies[4 * i + 2];
    mass[i] = bodies[4 * i + 3];
  }
#pragma omp parallel for
  for (int i = 0; i < n; ++i) {
    float ax = 0.0f, ay = 0.0f, az = 0.0f;
#pragma omp simd reduction(+ : ax, ay, az)
    for (int j = 0; j < n; ++j) {
      float dx = x[j] - x[i], dy = y[j] - y[i], dz = z[j] - z[i];
      float inverse = 1.0f / std::sqrt(dx * dx + dy * dy + dz * dz + softening);
      float pull = mass[j] * inverse * inverse * inverse;
      ax += dx * pull;
      ay += dy * pull;
      az += dz * pull;
    }
    out[4 * i] = ax;
    out[4 * i + 1] = ay;
    out[4 * i + 2] = az;
  }
}

int main() {
  using namespace bench;
  Nbody p;
  Array<float> out(4 * p.n);
  double ms = best_ms([&] { accelerate(p.bodies.data(), out.data(), p.n, p.softening); });
  report("nbody", ms, out);
}
