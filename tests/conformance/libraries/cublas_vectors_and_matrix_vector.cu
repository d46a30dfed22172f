// cuBLAS levels 1 and 2 in all four types, pointer modes, and the statuses for misuse.
// flags: -lcublas
#include "parts/operands.h"
#include <cublas_v2.h>

using C = cuComplex;
using Z = cuDoubleComplex;
constexpr auto N = CUBLAS_OP_N, T = CUBLAS_OP_T, H = CUBLAS_OP_C;
constexpr auto Lower = CUBLAS_FILL_MODE_LOWER, Upper = CUBLAS_FILL_MODE_UPPER;
constexpr auto Unit = CUBLAS_DIAG_UNIT, NonUnit = CUBLAS_DIAG_NON_UNIT;

int main() {
  cublasHandle_t h;
  cublasCreate(&h);
  float *s = numbers<float>(2), *s2 = numbers<float>(3), sa = 2, sb = -3, flags[] = {-1, 2, 3, -1, 4};
  double *d = numbers<double>(2), *d2 = numbers<double>(3), da = 2, db = -3;
  C *c = numbers<C>(2), *c2 = numbers<C>(3), ca = {2, 1}, cb = {-1, 3};
  Z *z = numbers<Z>(2), *z2 = numbers<Z>(3), za = {2, 1}, zb = {-1, 3};

  CHANGES(double, 6, cublasDaxpy, h, 3, &da, d, -2, out, 2);
  CHANGES(C, 4, cublasCaxpy, h, 3, &ca, c, 1, out, -1);
  CHANGES(float, 4, cublasSaxpy_64, h, 3, &sa, s, 0, out, 1);
  CHANGES(Z, 4, cublasZscal, h, 2, &za, out, 2);
  CHANGES(C, 3, cublasCsscal, h, 2, &sa, out, 1);
  CHANGES(float, 3, cublasSscal, h, 2, &sa, out, -1);
  CHANGES(float, 4, cublasScopy, h, 3, s, -1, out, 1);
  CHANGES(Z, 4, cublasZswap, h, 2, out, 1, out + 2, -1);
  CHANGES(double, 4, cublasDrot, h, 2, out, 1, out + 2, 1, &da, &db);
  CHANGES(C, 4, cublasCrot, h, 2, out, 1, out + 2, 1, &sa, &cb);
  CHANGES(Z, 4, cublasZdrot, h, 2, out, 1, out + 2, 1, &da, &db);
  CHANGES(float, 4, cublasSrotm, h, 2, out, 1, out + 2, 1, flags);
  double g[] = {3, -4, 0, 0};
  cublasDrotg(h, g, g + 1, g + 2, g + 3);
  printf("rotg %.4f %.4f %.4f %.4f\n", g[0], g[1], g[2], g[3]);

  cublasSetPointerMode(h, CUBLAS_POINTER_MODE_DEVICE);
  CHANGES(double, 2, cublasDdot, h, 9, d, 2, d2, -1, out);
  CHANGES(double, 2, cublasDdot, h, 0, d, 2, d2, -1, out);
  CHANGES(C, 1, cublasCdotu, h, 9, c, 1, c2, 1, out);
  CHANGES(Z, 1, cublasZdotc, h, 9, z, 1, z2, 1, out);
  CHANGES(float, 1, cublasSnrm2, h, 9, s, 2, out);
  CHANGES(float, 1, cublasSnrm2, h, 9, s, -1, out);
  CHANGES(double, 1, cublasDznrm2, h, 9, z, 1, out);
  CHANGES(float, 1, cublasScasum, h, 9, c, 1, out);
  CHANGES(int, 1, cublasIzamax, h, 9, z, 1, out);
  CHANGES(int, 1, cublasIsamin, h, 9, s, 3, out);
  CHANGES(int, 1, cublasIdamax, h, 0, d, 1, out);
  CHANGES(float, 4, cublasSaxpy, h, 3, s2, s, 1, out, 1);
  CHANGES(float, 1, cublasDotEx, h, 9, s, CUDA_R_32F, 1, s2, CUDA_R_32F, 1, out, CUDA_R_32F, CUDA_R_32F);
  cublasSetPointerMode(h, CUBLAS_POINTER_MODE_HOST);

  CHANGES(Z, 4, cublasZgemv, h, H, 2, 3, &za, z, 4, z2, -1, &zb, out, 1);
  CHANGES(float, 4, cublasSgemv, h, N, 3, 0, &sa, s, 4, s2, 1, &sb, out, 1);
  CHANGES(float, 6, cublasSgemvStridedBatched, h, T, 3, 2, &sa, s, 3, 7, s2, 1, 3, &sb, out, 1, 3, 2);
  CHANGES(double, 5, cublasDgbmv, h, N, 4, 5, 1, 2, &da, d, 5, d2, 1, &db, out, 1);
  CHANGES(float, 4, cublasSsymv, h, Upper, 3, &sa, s, 4, s2, 1, &sb, out, 1);
  CHANGES(C, 4, cublasCsymv, h, Lower, 3, &ca, c, 4, c2, 1, &cb, out, 1);
  CHANGES(C, 4, cublasChemv, h, Lower, 3, &ca, c, 4, c2, 1, &cb, out, 1);
  CHANGES(double, 5, cublasDsbmv, h, Lower, 4, 1, &da, d, 2, d2, 1, &db, out, 1);
  CHANGES(Z, 4, cublasZhbmv, h, Upper, 4, 2, &za, z, 3, z2, 1, &zb, out, 1);
  CHANGES(float, 4, cublasSspmv, h, Lower, 3, &sa, s, s2, 1, &sb, out, 1);
  CHANGES(C, 4, cublasChpmv, h, Upper, 3, &ca, c, c2, 1, &cb, out, 1);
  CHANGES(float, 4, cublasStrmv, h, Upper, T, Unit, 3, s, 4, out, 1);
  CHANGES(Z, 4, cublasZtrsv, h, Lower, H, NonUnit, 3, z, 3, out, 1);
  CHANGES(double, 4, cublasDtbmv, h, Lower, N, NonUnit, 4, 1, d, 2, out, 1);
  CHANGES(float, 4, cublasStbsv, h, Upper, N, Unit, 4, 1, s, 2, out, 1);
  CHANGES(C, 4, cublasCtpmv, h, Upper, T, NonUnit, 3, c, out, 1);
  CHANGES(double, 4, cublasDtpsv, h, Lower, N, Unit, 3, d, out, -1);
  CHANGES(float, 7, cublasSger, h, 2, 2, &sa, s, 1, s2, 2, out, 3);
  CHANGES(C, 4, cublasCgeru, h, 2, 2, &ca, c, 1, c2, 2, out, 2);
  CHANGES(Z, 4, cublasZgerc, h, 2, 2, &za, z, 1, z2, 2, out, 2);
  CHANGES(double, 4, cublasDsyr, h, Upper, 2, &da, d, 1, out, 2);
  CHANGES(Z, 4, cublasZsyr, h, Upper, 2, &za, z, 1, out, 2);
  CHANGES(C, 4, cublasCher, h, Lower, 2, &sa, c, 1, out, 2);
  CHANGES(float, 4, cublasSsyr2, h, Lower, 2, &sa, s, 1, s2, 1, out, 2);
  CHANGES(C, 4, cublasCsyr2, h, Lower, 2, &ca, c, 2, c2, -1, out, 2);
  CHANGES(Z, 4, cublasZher2, h, Upper, 2, &za, z, 1, z2, 1, out, 2);
  CHANGES(float, 4, cublasSspr, h, Upper, 2, &sa, s, 1, out);
  CHANGES(Z, 4, cublasZhpr, h, Upper, 2, &da, z, 1, out);
  CHANGES(double, 4, cublasDspr2, h, Lower, 2, &da, d, 1, d2, 1, out);
  CHANGES(C, 4, cublasChpr2, h, Lower, 2, &ca, c, 1, c2, 1, out);

  float host[8] = {1, 2, 3, 4, 5, 6, 7, 8};
  CHANGES(float, 7, cublasSetVector, 3, 4, host, 2, out, 3);
  CHANGES(float, 7, cublasSetMatrix, 2, 2, 4, host, 3, out, 4);
  STATUS(cublasSetVector(3, 4, host, 0, s, 1));
  STATUS(cublasSetVector(3, 0, host, 1, s, 1));
  STATUS(cublasSetVector(0, 4, host, 1, s, 1));
  STATUS(cublasGetMatrix(-1, 2, 4, s, 2, host, 2));
  STATUS(cublasGetMatrix(3, 2, 4, s, 2, host, 3));
  STATUS(cublasGetVector(3, 4, nullptr, 1, host, 1));
  cudaGetLastError();
  STATUS(cublasSaxpy(nullptr, 3, &sa, s, 1, s2, 1));
  STATUS(cublasSaxpy(h, -1, &sa, s, 1, s2, 1));
  STATUS(cublasSgemv(h, N, -1, 2, &sa, s, 4, s, 1, &sb, s2, 1));
  STATUS(cublasSgemv(h, N, 3, 2, &sa, s, 2, s, 1, &sb, s2, 1));
  STATUS(cublasSgemv(h, N, 3, 2, &sa, s, 3, s, 0, &sb, s2, 1));
  STATUS(cublasSgemv(h, cublasOperation_t(9), 3, 2, &sa, s, 3, s, 1, &sb, s2, 1));
  STATUS(cublasSsymv(h, CUBLAS_FILL_MODE_FULL, 3, &sa, s, 4, s, 1, &sb, s2, 1));
  STATUS(cublasSetPointerMode(h, cublasPointerMode_t(5)));
  STATUS(cublasSetMathMode(h, cublasMath_t(77)));
  STATUS(cublasDestroy(h));
  STATUS(cublasDestroy(nullptr));
  for (int i : {0, 1, 3, 7, 8, 11, 13, 14, 15, 16, 99}) puts(cublasGetStatusName(cublasStatus_t(i)));
}
