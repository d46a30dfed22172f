// One parallel region stands for one launch.
#pragma once

#include "problems.h"

inline void increment(int *counters, int n) {
#pragma omp parallel for
  for (int i = 0; i < n; ++i)
    ++counters[i];
}

inline void time_launches(const char *name) {
  using namespace bench;
  Launch p;
  Array<int> counters;
  auto reset = [&] { counters = p.counters; };
  double ms = best_ms(reset, [&] {
    for (int i = 0; i < p.batches * p.batch_size; ++i)
      increment(counters.data(), p.n);
  });
  report(name, ms, counters);
}
