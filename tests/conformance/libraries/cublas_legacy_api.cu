// The first API of cuBLAS, which has no handles and names its options by letters.
// flags: -lcublas
#include "parts/operands.h"
#include <cublas.h>

int main() {
  STATUS(cublasInit());
  float *a = numbers<float>(2), *b = numbers<float>(3), *c, ones[] = {1, 1, 1, 1, 1, 1};
  cuDoubleComplex* z = numbers<cuDoubleComplex>(2);
  STATUS(cublasAlloc(6, sizeof(float), (void**)&c));
  cublasSetVector(6, sizeof(float), ones, 1, c, 1);
  cublasSgemm('n', 'T', 2, 3, 4, 2, a, 2, b, 3, -1, c, 2);
  show("gemm", cublasGetError(), c, 6);
  cublasSgemv('t', 4, 3, 1, a, 4, b, 1, 2, c, 2);
  cublasSaxpy(6, 3, a, 1, c, 1);
  cublasSscal(3, 0.5f, c, 2);
  show("gemv, axpy, scal", cublasGetError(), c, 6);
  cublasStrsm('L', 'u', 'N', 'U', 2, 3, 1, a, 2, c, 2);
  cublasSsyrk('L', 'N', 2, 2, 1, a, 2, 1, c, 2);
  show("trsm, syrk", cublasGetError(), c, 6);
  printf("%g %d %g %.3f", cublasSdot(9, a, 1, b, 1), cublasIsamax(9, a, 1), cublasSasum(9, a, 1), cublasDznrm2(9, z, 1));
  put(cublasZdotc(4, z, 1, z + 4, 1));
  puts("");
  cublasSgemm('x', 'n', 2, 3, 4, 2, a, 2, b, 4, -1, c, 2);
  STATUS(cublasGetError());
  STATUS(cublasGetError());
  STATUS(cublasFree(c));
  STATUS(cublasShutdown());
}
