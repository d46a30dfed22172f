// `info` names the bad argument. The numbers are those of a GPU.
// RUN: %wastecc %s -lcublas -lcusolver -o %t && %t 2>/dev/null | FileCheck %s
#include <cstdio>
#include <cublas_v2.h>
#include <cusolverDn.h>

int *info;

void show(int status) {
  cudaDeviceSynchronize();
  printf("%d:%d ", status, *info);
  *info = 77;
}

int main() {
  constexpr cublasOperation_t N = CUBLAS_OP_N;
  constexpr cublasFillMode_t L = CUBLAS_FILL_MODE_LOWER;
  float *a, **all;
  cudaMallocManaged(&info, 2 * sizeof(int));
  cudaMallocManaged(&a, 4096);
  cudaMallocManaged(&all, sizeof a);
  *all = a;
  cublasHandle_t b;
  cusolverDnHandle_t s;
  cublasCreate(&b);
  cusolverDnCreate(&s);

  // CHECK: 7:-3 7:-8 7:-4 7:-7 7:-1 7:-2 7:-7
  show(cublasSgetrsBatched(b, N, 2, -1, all, 2, nullptr, all, 2, info, 1));
  show(cublasSgetrsBatched(b, N, 2, 2, all, 2, nullptr, all, 1, info, 1));
  show(cublasSgeqrfBatched(b, 2, 2, all, 1, all, info, 1));
  show(cublasSgeqrfBatched(b, 2, 2, all, 2, all, info, -1));
  show(cublasSgelsBatched(b, N, -1, 2, 2, all, 2, all, 2, info, nullptr, 1));
  show(cublasSgelsBatched(b, N, 2, 2, -1, all, 2, all, 2, info, nullptr, 1));
  show(cublasSgelsBatched(b, N, 2, 2, 2, all, 2, all, 1, info, nullptr, 1));

  // CHECK-SAME: 3:-2 3:-4 3:-7 3:-4 3:-5 3:-5 3:-6 3:4 3:9
  show(cusolverDnSpotrf(s, L, -1, a, 2, a, 256, info));
  show(cusolverDnSpotri(s, L, 2, a, 1, a, 256, info));
  show(cusolverDnSpotrs(s, L, 2, 2, a, 2, a, 1, info));
  show(cusolverDnSgeqrf(s, 2, 2, a, 1, a, a, 256, info));
  show(cusolverDnSorgqr(s, 2, 2, 2, a, 1, a, a, 256, info));
  show(cusolverDnSsyevd(s, CUSOLVER_EIG_MODE_VECTOR, L, 2, a, 1, a, a, 256, info));
  show(cusolverDnSgesvd(s, 'N', 'N', 2, 2, a, 1, a, a, 2, a, 2, a, 256, nullptr, info));
  show(cusolverDnSpotrfBatched(s, L, 2, all, 1, info, 1));
  show(cusolverDnSpotrsBatched(s, L, 2, 1, all, 2, all, 2, info, -1));
}
