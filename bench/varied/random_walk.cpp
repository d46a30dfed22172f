#include "random_walk.h"

int main() {
  using namespace bench;
  Array<int> distances(Walks::n);
  double ms = best_ms([&] {
#pragma omp parallel for simd
    for (int i = 0; i < Walks::n; ++i)
      distances[i] = distance_walked(i);
  });
  report("random_walk", ms, distances);
}
