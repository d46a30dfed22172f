#include "problems.h"

int main() {
  using namespace bench;
  Sparse p;
  Array<float> y(p.n);
  double ms = best_ms([&] {
#pragma omp parallel for
    for (int row = 0; row < p.n; ++row) {
      float sum = 0;
      for (int at = p.starts[row]; at < p.starts[row + 1]; ++at)
        sum += p.values[at] * p.x[p.columns[at]];
      y[row] = sum;
    }
  });
  report("spmv", ms, y);
}
