// cuBLAS level 3, mixed precision, batches, and a call that is captured in a graph.
// flags: -lcublas
#include "parts/operands.h"
#include <cublas_v2.h>

using C = cuComplex;
using Z = cuDoubleComplex;
using Brain = __nv_bfloat16;
constexpr auto N = CUBLAS_OP_N, T = CUBLAS_OP_T, H = CUBLAS_OP_C;
constexpr auto Lower = CUBLAS_FILL_MODE_LOWER, Upper = CUBLAS_FILL_MODE_UPPER;
constexpr auto Unit = CUBLAS_DIAG_UNIT, NonUnit = CUBLAS_DIAG_NON_UNIT;
constexpr auto Left = CUBLAS_SIDE_LEFT, Right = CUBLAS_SIDE_RIGHT;
constexpr auto Any = CUBLAS_GEMM_DEFAULT;

template <class E> E** two(E* first, int stride) { return upload<E*>({first, first + stride}); }

int main() {
  cublasHandle_t h;
  cublasCreate(&h);
  float *s = numbers<float>(2), *s2 = numbers<float>(3), sa = 2, sb = -3, zero = 0;
  double *d = numbers<double>(2), *d2 = numbers<double>(3), da = 2, db = -3;
  C *c = numbers<C>(2), *c2 = numbers<C>(3), ca = {2, 1}, cb = {-1, 3};
  Z *z = numbers<Z>(2), *z2 = numbers<Z>(3), za = {2, 1}, zb = {-1, 3};
  __half *f = numbers<__half>(2), *f2 = numbers<__half>(3), fa = 2.f, fb = -3.f;
  Brain *b = numbers<Brain>(2), *b2 = numbers<Brain>(3);
  signed char *i = numbers<signed char>(2), *i2 = numbers<signed char>(3);
  int one = 1, *pivots = numbers<int>(1), *infos = numbers<int>(1), info = 9;

  CHANGES(Z, 6, cublasZgemm, h, H, T, 2, 2, 3, &za, z, 4, z2, 2, &zb, out, 3);
  CHANGES(C, 4, cublasCgemm3m, h, N, H, 2, 2, 3, &ca, c, 4, c2, 2, &cb, out, 2);
  CHANGES(double, 5, cublasDgemm, h, N, N, 2, 2, 0, &da, d, 2, d2, 1, &db, out, 2);
  CHANGES(float, 6, cublasSsymm, h, Right, Upper, 2, 3, &sa, s, 3, s2, 2, &sb, out, 2);
  CHANGES(C, 4, cublasChemm, h, Left, Lower, 2, 2, &ca, c, 3, c2, 2, &cb, out, 2);
  CHANGES(double, 4, cublasDsyrk, h, Lower, T, 2, 3, &da, d, 3, &db, out, 2);
  CHANGES(Z, 4, cublasZherk, h, Upper, N, 2, 3, &da, z, 2, &db, out, 2);
  CHANGES(C, 4, cublasCsyr2k, h, Upper, N, 2, 3, &ca, c, 2, c2, 2, &cb, out, 2);
  CHANGES(Z, 4, cublasZher2k, h, Lower, H, 2, 3, &za, z, 3, z2, 3, &db, out, 2);
  CHANGES(float, 4, cublasSsyrkx, h, Lower, N, 2, 3, &sa, s, 2, s2, 2, &sb, out, 2);
  CHANGES(float, 6, cublasStrmm, h, Left, Upper, T, NonUnit, 2, 3, &sa, s, 2, s2, 3, out, 2);
  CHANGES(double, 6, cublasDtrsm, h, Right, Lower, N, Unit, 2, 3, &da, d, 3, out, 2);
  CHANGES(C, 6, cublasCgeam, h, H, N, 2, 3, &ca, c, 3, &cb, c2, 4, out, 2);
  CHANGES(float, 6, cublasSgeam, h, T, N, 2, 3, &sa, s, 3, &zero, nullptr, 2, out, 2);
  CHANGES(double, 6, cublasDdgmm, h, Right, 2, 3, d, 3, d2, 2, out, 2);
  CHANGES(float, 6, cublasSdgmm, h, Left, 2, 3, s, 3, s2, -1, out, 2);

  CHANGES(__half, 4, cublasHgemm, h, N, T, 2, 2, 3, &fa, f, 2, f2, 2, &fb, out, 2);
  CHANGES(float, 4, cublasSgemmEx, h, N, N, 2, 2, 3, &sa, f, CUDA_R_16F, 2, f2, CUDA_R_16F, 3, &sb, out, CUDA_R_32F, 2);
  CHANGES(Brain, 4, cublasGemmEx, h, T, N, 2, 2, 3, &sa, b, CUDA_R_16BF, 3, b2, CUDA_R_16BF, 3, &sb, out, CUDA_R_16BF, 2, CUBLAS_COMPUTE_32F, Any);
  CHANGES(int, 16, cublasGemmEx, h, T, N, 4, 4, 8, &one, i, CUDA_R_8I, 8, i2, CUDA_R_8I, 8, &one, out, CUDA_R_32I, 4, CUBLAS_COMPUTE_32I, Any);
  CHANGES(double, 4, cublasGemmEx, h, N, N, 2, 2, 3, &da, d, CUDA_R_64F, 2, d2, CUDA_R_64F, 3, &db, out, CUDA_R_64F, 2, CUDA_R_64F, Any);
  CHANGES(double, 1, cublasGemmEx, h, N, N, 2, 2, 3, &sa, s, CUDA_R_32F, 2, s2, CUDA_R_32F, 3, &sb, out, CUDA_R_64F, 2, CUBLAS_COMPUTE_32F, Any);
  CHANGES(float, 10, cublasSgemmStridedBatched, h, N, T, 2, 2, 3, &sa, s, 2, 0, s2, 2, 7, &sb, out, 2, 5, 2);
  CHANGES(__half, 8, cublasGemmStridedBatchedEx, h, N, N, 2, 2, 2, &sa, f, CUDA_R_16F, 2, 4, f2, CUDA_R_16F, 2, 4, &zero, out, CUDA_R_16F, 2, 4, 2, CUBLAS_COMPUTE_32F, Any);
  CHANGES(double, 10, cublasDgemmBatched, h, T, N, 2, 2, 3, &da, two(d, 5), 3, two(d2, 9), 3, &db, two(out, 6), 2, 2);
  CHANGES(float, 8, cublasStrsmBatched, h, Left, Upper, N, Unit, 2, 2, &sa, two(s, 4), 2, two(out, 4), 2, 2);

  double* lu = upload<double>({1, 4, 2, 3, 8, -2, 5, 1, 7, /* singular: */ 1, 2, 4, 2, 4, 8, 0, 1, 1});
  show("getrf", cublasDgetrfBatched(h, 3, two(lu, 9), 3, pivots, infos, 2), lu, 9);
  show("pivots", 0, pivots, 3);
  show("infos", 0, infos, 2);
  CHANGES(double, 6, cublasDgetrsBatched, h, T, 3, 2, two(lu, 9), 3, pivots, two(out, 6), 3, &info, 1);
  printf("info %d\n", info);
  CHANGES(double, 9, cublasDgetriBatched, h, 3, two(lu, 9), 3, pivots, two(out, 9), 3, infos, 2);
  show("infos", 0, infos, 2);
  CHANGES(float, 9, cublasSgetrfBatched, h, 3, two(out, 9), 3, nullptr, infos, 1);
  CHANGES(C, 4, cublasCmatinvBatched, h, 2, two(c, 4), 2, two(out, 4), 2, infos, 1);

  STATUS(cublasSgemm(h, N, N, 3, 2, 2, &sa, s, 2, s, 2, &sb, s2, 3));
  STATUS(cublasSgemm(h, N, T, 2, 3, 2, &sa, s, 2, s, 2, &sb, s2, 3));
  STATUS(cublasSgemm(h, N, N, 0, 2, 2, &sa, s, 1, s, 2, &sb, s2, 1));
  STATUS(cublasSgemm(h, N, N, 0, 2, 2, &sa, s, 0, s, 2, &sb, s2, 0));
  STATUS(cublasSgemmStridedBatched(h, N, N, 2, 2, 2, &sa, s, 2, 4, s, 2, 4, &sb, s2, 2, 4, -1));

  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t replay;
  cudaStreamCreate(&stream);
  cublasSetStream(h, stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  cublasSgemm(h, N, N, 2, 2, 2, &sa, s, 2, s, 2, &sb, s2, 2);
  cudaStreamEndCapture(stream, &graph);
  sa = sb = 100;
  show("captured", cudaGraphInstantiate(&replay, graph, 0), s2, 4);
  cudaGraphLaunch(replay, stream);
  show("replayed twice", cudaGraphLaunch(replay, stream), s2, 4);
}
