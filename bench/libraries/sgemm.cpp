// OpenBLAS, called directly.
#include "sgemm.h"

#include <cblas.h>

int main() {
  const bench::Array<float> a = factor(1), b = factor(2);
  bench::Array<float> c(a.size());
  const double ms = bench::best_ms([&] {
    cblas_sgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, n, n, n, 1, a.data(), n, b.data(), n, 0,
                c.data(), n);
  });
  bench::report("sgemm", ms, c);
}
