// cublasSgemm.
#include "cuda_host.h"
#include "sgemm.h"

#include <cublas_v2.h>

int main() {
  const bench::DeviceArray<float> a(factor(1)), b(factor(2)), c(size_t{n} * n);
  const float one = 1, zero = 0;
  cublasHandle_t handle;
  cublasCreate(&handle);
  const double ms = bench::best_ms([&] {
    cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, a.get(), n, b.get(), n, &zero,
                c.get(), n);
    bench::synchronize();
  });
  bench::report("sgemm", ms, c.download());
}
