// cuSOLVER's sparse solvers and permutations, and cuBLASXt on host and device memory. An H100
// prints the same lines.
// RUN: %wastecc -w -I%S/../conformance/libraries/parts %s -lcusolver -lcusparse -lcublas -o %t
// RUN: %t | FileCheck %s --match-full-lines
#include "operands.h"
#include <algorithm>
#include <cublasXt.h>
#include <cusolverSp.h>
#include <cusolverSp_LOWLEVEL_PREVIEW.h>

template <class T> void print(const char* what, int status, const std::vector<T>& values) {
  printf("%s: status %d,", what, status);
  for (T x : values) put(x);
  puts("");
}

int main() {
  cusolverSpHandle_t h;
  cusparseMatDescr_t plain, fromOne;
  cusolverSpCreate(&h);
  cusparseCreateMatDescr(&plain);
  cusparseCreateMatDescr(&fromOne);
  cusparseSetMatIndexBase(fromOne, CUSPARSE_INDEX_BASE_ONE);
  std::vector<int> offsets = {0, 3, 5, 7, 10}, columns = {0, 1, 3, 0, 1, 2, 3, 0, 2, 3};
  std::vector<double> definite = {4, 2, -1, 2, 5, 16, 4, -1, 4, 8}, general = {1, 2, 3, 4, 5, 6, 7, 8, 9, 1};
  std::vector<double> singular = {4, 2, 0, 2, 5, 0, 0, 0, 0, 8}, b = {1, -2, 30, 4}, x(4);
  int *dOffsets = upload(offsets), *dColumns = upload(columns), at = 9;
  double *dB = upload(b), *dX = upload(x), *dDefinite = upload(definite), *dGeneral = upload(general);

#define ON_HOST(f, a, reorder) print(#f, f(h, 4, 10, plain, a.data(), offsets.data(), columns.data(), b.data(), 1e-12, reorder, x.data(), &at), x), printf("  at %d\n", at)
  ON_HOST(cusolverSpDcsrlsvcholHost, definite, 0);
  ON_HOST(cusolverSpDcsrlsvluHost, general, 1);
  ON_HOST(cusolverSpDcsrlsvqrHost, general, 2);
  show("chol", cusolverSpDcsrlsvchol(h, 4, 10, plain, dDefinite, dOffsets, dColumns, dB, 1e-12, 0, dX, &at), dX, 4);
  float* single = numbers<float>(1);
  show("qr", cusolverSpScsrlsvqr(h, 2, 3, fromOne, upload<float>({2, 1, 4}), upload<int>({1, 3, 4}), upload<int>({1, 2, 2}), upload<float>({3, 8}), 1e-6f, 0, single, &at), single, 2);
  for (auto solve : {cusolverSpDcsrlsvcholHost, cusolverSpDcsrlsvluHost, cusolverSpDcsrlsvqrHost}) {
    const int status = solve(h, 4, 10, plain, singular.data(), offsets.data(), columns.data(), b.data(), 1e-12, 0, x.data(), &at);
    printf("singular: status %d, found %d\n", status, at >= 0);
  }
  STATUS(cusolverSpDcsrlsvchol(h, -1, 10, plain, dDefinite, dOffsets, dColumns, dB, 0, 0, dX, &at));

  size_t internal, size;
  void* buffer = upload(std::vector<char>(16 << 20));
  csrcholInfo_t cholesky;
  cusolverSpCreateCsrcholInfo(&cholesky);
  STATUS(cusolverSpXcsrcholAnalysis(h, 4, 10, plain, dOffsets, dColumns, cholesky));
  cusolverSpDcsrcholBufferInfo(h, 4, 10, plain, dDefinite, dOffsets, dColumns, cholesky, &internal, &size);
  STATUS(cusolverSpDcsrcholFactor(h, 4, 10, plain, dDefinite, dOffsets, dColumns, cholesky, buffer));
  cusolverSpDcsrcholZeroPivot(h, cholesky, 1e-12, &at);
  printf("  at %d\n", at);
  show("solve", cusolverSpDcsrcholSolve(h, 4, dB, dX, cholesky, buffer), dX, 4);
  csrqrInfo_t qr;
  cusolverSpCreateCsrqrInfo(&qr);
  STATUS(cusolverSpXcsrqrAnalysis(h, 4, 4, 10, plain, dOffsets, dColumns, qr));
  cusolverSpDcsrqrBufferInfo(h, 4, 4, 10, plain, dGeneral, dOffsets, dColumns, qr, &internal, &size);
  STATUS(cusolverSpDcsrqrSetup(h, 4, 4, 10, plain, dGeneral, dOffsets, dColumns, 2, qr));
  STATUS(cusolverSpDcsrqrFactor(h, 4, 4, 10, nullptr, nullptr, qr, buffer));
  show("shifted", cusolverSpDcsrqrSolve(h, 4, 4, dB, dX, qr, buffer), dX, 4);

  STATUS(cusolverSpXcsrissymHost(h, 4, 10, plain, offsets.data(), offsets.data() + 1, columns.data(), &at));
  printf("  symmetric %d\n", at);
  std::vector<int> p(4), q = {1, 0, 3, 2}, map = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9};
  for (auto order : {cusolverSpXcsrsymrcmHost, cusolverSpXcsrsymamdHost}) {
    const int status = order(h, 4, 10, plain, offsets.data(), columns.data(), p.data());
    std::sort(p.begin(), p.end());
    print("an ordering, sorted", status, p);
  }
  p = {2, 0, 3, 1};
  cusolverSpXcsrperm_bufferSizeHost(h, 4, 4, 10, plain, offsets.data(), columns.data(), p.data(), q.data(), &size);
  print("permuted", cusolverSpXcsrpermHost(h, 4, 4, 10, plain, offsets.data(), columns.data(), p.data(), q.data(), map.data(), std::vector<char>(size).data()), map);
  print("offsets", 0, offsets);
  print("columns", 0, columns);

  cublasXtHandle_t xt;
  int device = 0;
  const double two = 2;
  cublasXtCreate(&xt);
  STATUS(cublasXtDeviceSelect(xt, 1, &device));
  STATUS(cublasXtSetBlockDim(xt, 64));
  cublasXtGetBlockDim(xt, &at);
  printf("  block %d\n", at);
  x = {1, 2, 3, 4};
  print("gemm", cublasXtDgemm(xt, CUBLAS_OP_N, CUBLAS_OP_T, 2, 2, 3, &two, general.data(), 3, dDefinite, 2, &two, x.data(), 2), x);
  print("syrk", cublasXtDsyrk(xt, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N, 2, 3, &two, general.data(), 2, &two, x.data(), 2), x);
  STATUS(cublasXtDestroy(xt));
}

// The numbers were worked out in exact fractions, and are printed to the nearest 1/256.
// CHECK: cusolverSpDcsrlsvcholHost: status 0, 0.42578 -0.57031 1.9844 -0.4375
// CHECK: at -1
// CHECK: cusolverSpDcsrlsvluHost: status 0, -5.7852 4.2305 5.6484 -0.55859
// CHECK: at -1
// CHECK: cusolverSpDcsrlsvqrHost: status 0, -5.7852 4.2305 5.6484 -0.55859
// CHECK: at -1
// CHECK: chol: status 0, 0.42578 -0.57031 1.9844 -0.4375
// CHECK: qr: status 0, 0.5 2
// CHECK: singular: status 0, found 1
// CHECK: singular: status 0, found 1
// CHECK: singular: status 0, found 1
// CHECK: cusolverSpDcsrlsvchol(h, -1, {{.*}}): 3
// CHECK: at -1
// CHECK: solve: status 0, 0.42578 -0.57031 1.9844 -0.4375
// CHECK: shifted: status 0, 4.0469 -6.0625 -2.5156 5.7227
// CHECK: symmetric 1
// CHECK: an ordering, sorted: status 0, 0 1 2 3
// CHECK: an ordering, sorted: status 0, 0 1 2 3
// CHECK: permuted: status 0, 6 5 1 0 2 7 9 8 4 3
// CHECK: offsets: status 0, 0 2 5 8 10
// CHECK: columns: status 0, 2 3 0 1 2 1 2 3 0 1
// CHECK: cublasXtDeviceSelect({{.*}}): 0
// CHECK: block 64
// CHECK: gemm: status 0, 72 90 250 292
// CHECK: syrk: status 0, 214 268 250 696
