// Sum each chunk, scan the sums, then scan each chunk from its offset.
#include "problems.h"

constexpr int chunk = 1 << 16;
static_assert(bench::Scan::n % chunk == 0);

static void scan(const int *in, int *out, int n) {
  std::vector<int> offsets(n / chunk);
#pragma omp parallel for
  for (int i = 0; i < n; i += chunk)
    offsets[i / chunk] = std::accumulate(in + i, in + i + chunk, 0);
  std::exclusive_scan(offsets.begin(), offsets.end(), offsets.begin(), 0);
#pragma omp parallel for
  for (int i = 0; i < n; i += chunk)
    std::exclusive_scan(in + i, in + i + chunk, out + i, offsets[i / chunk]);
}

int main() {
  using namespace bench;
  Scan p;
  Array<int> out(p.n);
  double ms = best_ms([&] { scan(p.values.data(), out.data(), p.n); });
  report("scan", ms, out);
}
