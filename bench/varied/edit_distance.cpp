#include "edit_distance.h"

int main() {
  using namespace bench;
  Words p;
  Array<int> distances(p.n);
  double ms = best_ms([&] {
#pragma omp parallel for
    for (int i = 0; i < p.n; ++i)
      distances[i] = edit_distance(&p.words[i * p.length], p.wanted.data(), p.length);
  });
  report("edit_distance", ms, distances);
}
