#include "problems.h"

int main() {
  using namespace bench;
  Clusters p;
  Array<int> nearest(p.n);
  double ms = best_ms([&] {
#pragma omp parallel for
    for (int i = 0; i < p.n; ++i) {
      int best = 0;
      float least = INFINITY;
      for (int centre = 0; centre < p.centres; ++centre) {
        float distance = 0;
#pragma omp simd reduction(+ : distance)
        for (int k = 0; k < p.features; ++k) {
          float step = p.points[i * p.features + k] - p.means[centre * p.features + k];
          distance += step * step;
        }
        if (distance < least)
          least = distance, best = centre;
      }
      nearest[i] = best;
    }
  });
  report("kmeans", ms, nearest);
}
