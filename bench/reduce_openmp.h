// On a CPU the two reductions are the same program.
#pragma once

#include "problems.h"

inline int sum(const int *values, int n) {
  int total = 0;
#pragma omp parallel for simd reduction(+ : total)
  for (int i = 0; i < n; ++i)
    total += values[i];
  return total;
}

inline void run_reduce(const char *name) {
  using namespace bench;
  Reduce p;
  int total = 0;
  auto reset = [&] { total = 0; };
  double ms = best_ms(reset, [&] {
    for (int pass = 0; pass < p.passes; ++pass)
      total += sum(p.values.data(), p.n);
  });
  report(name, ms, Array<int>{total});
}
