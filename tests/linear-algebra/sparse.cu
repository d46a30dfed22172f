// cuSPARSE's products, solves, conversions and factorizations. The expected lines are those that an
// H100 gave for the same calls.
// RUN: %wastecc -w -I%S/../conformance/libraries/parts %s -lcusparse -o %t && %t | FileCheck %s
#include "operands.h"
#include <cusparse.h>

constexpr auto N = CUSPARSE_OPERATION_NON_TRANSPOSE, T = CUSPARSE_OPERATION_TRANSPOSE, H = CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE;
constexpr auto I32 = CUSPARSE_INDEX_32I, I64 = CUSPARSE_INDEX_64I;
constexpr auto Zero = CUSPARSE_INDEX_BASE_ZERO, One = CUSPARSE_INDEX_BASE_ONE;
constexpr auto F = CUDA_R_32F;
constexpr auto ByRow = CUSPARSE_ORDER_ROW, ByColumn = CUSPARSE_ORDER_COL;
constexpr auto Policy = CUSPARSE_SOLVE_POLICY_USE_LEVEL;

cusparseHandle_t h;
char* scratch(size_t size) { return upload(std::vector<char>(size + 256)); }

cusparseDnVecDescr_t vector(void* values, int size, cudaDataType type = F) {
  cusparseDnVecDescr_t v;
  cusparseCreateDnVec(&v, size, values, type);
  return v;
}
cusparseDnMatDescr_t dense(float* values, int rows, int columns, cusparseOrder_t order) {
  cusparseDnMatDescr_t m;
  cusparseCreateDnMat(&m, rows, columns, order == ByRow ? columns : rows, values, F, order);
  return m;
}

int spmv(cusparseOperation_t op, const void* alpha, cusparseSpMatDescr_t a, cusparseDnVecDescr_t x, cusparseDnVecDescr_t y, cudaDataType type = F) {
  size_t size = 0;
  cusparseSpMV_bufferSize(h, op, alpha, a, x, alpha, y, type, CUSPARSE_SPMV_ALG_DEFAULT, &size);
  return cusparseSpMV(h, op, alpha, a, x, alpha, y, type, CUSPARSE_SPMV_ALG_DEFAULT, scratch(size));
}
int spmm(cusparseOperation_t opA, cusparseOperation_t opB, float alpha, cusparseSpMatDescr_t a, cusparseDnMatDescr_t b, cusparseDnMatDescr_t c) {
  size_t size = 0;
  cusparseSpMM_bufferSize(h, opA, opB, &alpha, a, b, &alpha, c, F, CUSPARSE_SPMM_ALG_DEFAULT, &size);
  return cusparseSpMM(h, opA, opB, &alpha, a, b, &alpha, c, F, CUSPARSE_SPMM_ALG_DEFAULT, scratch(size));
}
int spsv(cusparseOperation_t op, cusparseFillMode_t fill, cusparseDiagType_t diagonal, cusparseSpMatDescr_t a, float* x, float* y) {
  cusparseSpMatSetAttribute(a, CUSPARSE_SPMAT_FILL_MODE, &fill, sizeof fill);
  cusparseSpMatSetAttribute(a, CUSPARSE_SPMAT_DIAG_TYPE, &diagonal, sizeof diagonal);
  cusparseSpSVDescr_t solver;
  cusparseSpSV_createDescr(&solver);
  size_t size = 0;
  const float alpha = 2;
  const auto vx = vector(x, 4), vy = vector(y, 4);
  cusparseSpSV_bufferSize(h, op, &alpha, a, vx, vy, F, CUSPARSE_SPSV_ALG_DEFAULT, solver, &size);
  cusparseSpSV_analysis(h, op, &alpha, a, vx, vy, F, CUSPARSE_SPSV_ALG_DEFAULT, solver, scratch(size));
  return cusparseSpSV_solve(h, op, &alpha, a, vx, vy, F, CUSPARSE_SPSV_ALG_DEFAULT, solver);
}

int main() {
  cusparseCreate(&h);
  int *offsets = upload<int>({0, 3, 5, 7, 10}), *columns = upload<int>({0, 1, 3, 0, 1, 2, 3, 0, 2, 3});
  int* rows = upload<int>({0, 0, 0, 1, 1, 2, 2, 3, 3, 3});
  const std::vector<float> entries = {4, 2, -1, 2, 5, 16, 4, -1, 4, 8};
  float *values = upload(entries), *mixed = numbers<float>(4), *x = numbers<float>(2), two = 2;
  cuDoubleComplex *zs = numbers<cuDoubleComplex>(3), za = {1, 2};
  cusparseSpMatDescr_t csr, csc, coo, wide, complex, square;
  cusparseCreateCsr(&csr, 4, 5, 10, offsets, columns, mixed, I32, I32, Zero, F);
  cusparseCreateCsc(&csc, 5, 4, 10, offsets, columns, mixed, I32, I32, Zero, F);
  cusparseCreateCoo(&coo, 4, 5, 10, rows, columns, mixed, I32, Zero, F);
  cusparseCreateCsr(&wide, 2, 3, 3, upload<int64_t>({1, 2, 4}), upload<int64_t>({3, 1, 2}), mixed, I64, I64, One, F);
  cusparseCreateCsr(&complex, 4, 4, 10, offsets, columns, zs, I32, I32, Zero, CUDA_C_64F);
  cusparseCreateCsr(&square, 4, 4, 10, offsets, columns, mixed, I32, I32, Zero, F);

  CHANGES(float, 6, spmv, N, &two, csr, vector(x, 5), vector(out, 4));
  CHANGES(float, 6, spmv, T, &two, csr, vector(x, 4), vector(out, 5));
  CHANGES(float, 6, spmv, N, &two, csc, vector(x, 4), vector(out, 5));
  CHANGES(float, 6, spmv, N, &two, coo, vector(x, 5), vector(out, 4));
  CHANGES(float, 3, spmv, N, &two, wide, vector(x, 3), vector(out, 2));
  CHANGES(cuDoubleComplex, 4, spmv, H, &za, complex, vector(zs, 4, CUDA_C_64F), vector(out, 4, CUDA_C_64F), CUDA_C_64F);
  CHANGES(float, 1, spmv, N, &two, csr, vector(x, 3), vector(out, 4));
  CHANGES(float, 9, spmm, N, N, 2, csr, dense(x, 5, 2, ByColumn), dense(out, 4, 2, ByColumn));
  CHANGES(float, 11, spmm, T, T, 2, csr, dense(x, 2, 4, ByRow), dense(out, 5, 2, ByRow));
  CHANGES(float, 5, spsv, N, CUSPARSE_FILL_MODE_LOWER, CUSPARSE_DIAG_TYPE_UNIT, square, x, out);
  CHANGES(float, 5, spsv, N, CUSPARSE_FILL_MODE_UPPER, CUSPARSE_DIAG_TYPE_NON_UNIT, square, x, out);
  CHANGES(float, 5, spsv, T, CUSPARSE_FILL_MODE_LOWER, CUSPARSE_DIAG_TYPE_NON_UNIT, square, x, out);

  cusparseSpVecDescr_t few;
  float *picked = numbers<float>(5), dot = 0;
  cusparseCreateSpVec(&few, 6, 3, upload<int>({0, 2, 5}), picked, I32, Zero, F);
  CHANGES(float, 7, cusparseScatter, h, few, vector(out, 6));
  CHANGES(float, 7, cusparseAxpby, h, &two, few, &two, vector(out, 6));
  STATUS(cusparseSpVV(h, N, few, vector(x, 6), &dot, F, scratch(1 << 16)));
  printf("dot %g\n", dot);
  show("gather", cusparseGather(h, vector(x, 6), few), picked, 4);

  float *full = numbers<float>(1), *newValues = numbers<float>(1);
  int *newOffsets = numbers<int>(1), *newIndices = numbers<int>(1);
  show("to dense", cusparseSparseToDense(h, coo, dense(full, 4, 5, ByRow), CUSPARSE_SPARSETODENSE_ALG_DEFAULT, scratch(1 << 16)), full, 20);
  cusparseSpMatDescr_t made;
  int64_t height, width, count;
  char* buffer = scratch(1 << 20);
  cusparseCreateCsr(&made, 5, 4, 0, newOffsets, nullptr, nullptr, I32, I32, Zero, F);
  cusparseDenseToSparse_analysis(h, dense(full, 5, 4, ByColumn), made, CUSPARSE_DENSETOSPARSE_ALG_DEFAULT, buffer);
  cusparseSpMatGetSize(made, &height, &width, &count);
  cusparseCsrSetPointers(made, newOffsets, newIndices, newValues);
  show("to sparse", cusparseDenseToSparse_convert(h, dense(full, 5, 4, ByColumn), made, CUSPARSE_DENSETOSPARSE_ALG_DEFAULT, buffer), newValues, count);
  show("offsets", 0, newOffsets, 6);
  show("indices", 0, newIndices, count);
  CHANGES(float, 10, cusparseCsr2cscEx2, h, 4, 5, 10, mixed, offsets, columns, out, newOffsets, newIndices, F, CUSPARSE_ACTION_NUMERIC, Zero, CUSPARSE_CSR2CSC_ALG1, buffer);
  show("offsets", 0, newOffsets, 6);
  show("indices", 0, newIndices, 10);
  CHANGES(int, 6, cusparseXcoo2csr, h, rows, 10, 4, out, Zero);
  CHANGES(int, 11, cusparseXcsr2coo, h, offsets, 10, 4, out, Zero);

  cusparseMatDescr_t plain;
  cusparseCreateMatDescr(&plain);
  csrilu02Info_t lu;
  csric02Info_t cholesky;
  cusparseCreateCsrilu02Info(&lu);
  cusparseCreateCsric02Info(&cholesky);
  int bytes, pivot = 9;
  for (float* a : {values, upload<float>({1, 2, 1, 2, 4, 1, 1, 1, 1, 1})}) {
    cusparseScsrilu02_bufferSize(h, 4, 10, plain, a, offsets, columns, lu, &bytes);
    cusparseScsrilu02_analysis(h, 4, 10, plain, a, offsets, columns, lu, Policy, buffer);
    show("ilu", cusparseScsrilu02(h, 4, 10, plain, a, offsets, columns, lu, Policy, buffer), a, a == values ? 10 : 5);
    STATUS(cusparseXcsrilu02_zeroPivot(h, lu, &pivot));
    printf("pivot %d\n", pivot);
  }
  values = upload(entries);
  cusparseScsric02_bufferSize(h, 4, 10, plain, values, offsets, columns, cholesky, &bytes);
  cusparseScsric02_analysis(h, 4, 10, plain, values, offsets, columns, cholesky, Policy, buffer);
  show("ic", cusparseScsric02(h, 4, 10, plain, values, offsets, columns, cholesky, Policy, buffer), values, 10);

  cusparseDnMatDescr_t bad;
  STATUS(cusparseCreateDnMat(&bad, 4, 4, 3, x, F, ByRow));
  STATUS(cusparseCreateCsr(&made, -1, 5, 0, offsets, columns, mixed, I32, I32, Zero, F));
  STATUS(cusparseCreateCsr(&made, 2, 2, 5, offsets, columns, mixed, I32, I32, Zero, F));
  STATUS(cusparseSetStream(nullptr, 0));
  STATUS(cusparseDestroy(h));
  puts(cusparseGetErrorName(CUSPARSE_STATUS_ZERO_PIVOT));
}

// CHECK: spmv: status 0, -14 -42 38 58 5 5{{$}}
// CHECK: spmv: status 0, 18 24 70 -56 10 5{{$}}
// CHECK: spmv: status 0, 18 24 70 -56 10 5{{$}}
// CHECK: spmv: status 0, -14 -42 38 58 5 5{{$}}
// CHECK: spmv: status 0, -8 28 3{{$}}
// CHECK: spmv: status 0, -6+23i -1+13i 52+79i 52-16i{{$}}
// CHECK: spmv: status 3, 2{{$}}
// CHECK: spmm: status 0, -14 -42 38 58 38 -34 -6 18 1{{$}}
// CHECK: spmm: status 0, 18 0 28 40 74 -38 -56 40 2 4 -5{{$}}
// CHECK: spsv: status 0, -6 40 12 -68 5{{$}}
// CHECK: spsv: status 0, 18 -2 1 -2 5{{$}}
// CHECK: spsv: status 0, 2 -2 5 -2 5{{$}}
// CHECK: cusparseScatter: status 0, 6 1 -3 -3 5 4 -3{{$}}
// CHECK: cusparseAxpby: status 0, 16 2 0 -6 10 18 -3{{$}}
// CHECK: cusparseSpVV(h, N, few, vector(x, 6), &dot, F, scratch(1 << 16)): 0{{$}}
// CHECK: dot -52{{$}}
// CHECK: gather: status 0, -3 6 -4 -1{{$}}
// CHECK: to dense: status 0, -1 -5 0 -1 0 6 -2 0 0 0 0 0 4 -4 0 -4 0 4 -2 0{{$}}
// CHECK: to sparse: status 0, -1 6 -4 -5 -2 4 4 -1 -4 -2{{$}}
// CHECK: offsets: status 0, 0 3 5 7 10 10{{$}}
// CHECK: indices: status 0, 0 1 3 0 1 2 3 0 2 3{{$}}
// CHECK: cusparseCsr2cscEx2: status 0, -1 6 -4 -5 -2 4 4 -1 -4 -2{{$}}
// CHECK: offsets: status 0, 0 3 5 7 10 10{{$}}
// CHECK: indices: status 0, 0 1 3 0 1 2 3 0 2 3{{$}}
// CHECK: cusparseXcoo2csr: status 0, 0 3 5 7 10 5{{$}}
// CHECK: cusparseXcsr2coo: status 0, 0 0 0 1 1 2 2 3 3 3 -5{{$}}
// CHECK: ilu: status 0, 4 2 -1 0.5 4 16 4 -0.25 0.25 6.75{{$}}
// CHECK: cusparseXcsrilu02_zeroPivot(h, lu, &pivot): 0{{$}}
// CHECK: pivot -1{{$}}
// CHECK: ilu: status 0, 1 2 1 2 0{{$}}
// CHECK: cusparseXcsrilu02_zeroPivot(h, lu, &pivot): 9{{$}}
// CHECK: pivot 1{{$}}
// CHECK: ic: status 0, 2 2 -1 1 2 4 4 -0.5 1 2.5977{{$}}
// CHECK: cusparseCreateDnMat(&bad, 4, 4, 3, x, F, ByRow): 3{{$}}
// CHECK: cusparseCreateCsr(&made, -1, 5, 0, offsets, columns, mixed, I32, I32, Zero, F): 3{{$}}
// CHECK: cusparseCreateCsr(&made, 2, 2, 5, offsets, columns, mixed, I32, I32, Zero, F): 3{{$}}
// CHECK: cusparseSetStream(nullptr, 0): 3{{$}}
// CHECK: cusparseDestroy(h): 0{{$}}
// CHECK: CUSPARSE_STATUS_ZERO_PIVOT{{$}}
