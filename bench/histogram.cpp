#include "problems.h"

static void histogram(const unsigned char *bytes, int *counts, int n) {
#pragma omp parallel for reduction(+ : counts[ : bench::Histogram::bins])
  for (int i = 0; i < n; ++i)
    ++counts[bytes[i]];
}

int main() {
  using namespace bench;
  Histogram p;
  Array<int> counts;
  auto reset = [&] { counts.assign(p.bins, 0); };
  double ms = best_ms(reset, [&] { histogram(p.bytes.data(), counts.data(), p.n); });
  report("histogram", ms, counts);
}
