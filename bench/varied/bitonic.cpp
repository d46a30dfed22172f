#include "problems.h"

int main() {
  using namespace bench;
  Segments p;
  Array<unsigned> keys;
  double ms = best_ms([&] { keys = p.keys; },
                      [&] {
#pragma omp parallel for
                        for (int first = 0; first < p.n; first += p.length)
                          std::sort(&keys[first], &keys[first] + p.length);
                      });
  report("bitonic", ms, keys);
}
