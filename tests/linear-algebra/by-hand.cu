// Routines whose results are small enough to work out by hand.
// RUN: %wastecc -w -I%S/../conformance/libraries/parts %s -lcublas -lcublasLt -lcusparse -o %t
// RUN: %t | FileCheck %s
#include "operands.h"
#include <cublasLt.h>
#include <cublas_v2.h>
#include <cusparse.h>

const float one = 1, zero = 0;

template <class T> void productByRows(const char *name, cudaDataType type) {
  cublasLtHandle_t handle;
  cublasLtMatmulDesc_t operation;
  cublasLtMatrixLayout_t square;
  const cublasLtOrder_t order = CUBLASLT_ORDER_ROW;
  cublasLtCreate(&handle);
  cublasLtMatmulDescCreate(&operation, CUBLAS_COMPUTE_32F, CUDA_R_32F);
  cublasLtMatrixLayoutCreate(&square, type, 2, 2, 2);
  cublasLtMatrixLayoutSetAttribute(square, CUBLASLT_MATRIX_LAYOUT_ORDER, &order, sizeof order);
  T *a = upload<T>({1.f, 2.f, 3.f, 4.f}), *b = upload<T>({5.f, 6.f, 7.f, -8.f}), *d = numbers<T>(1);
  show(name, cublasLtMatmul(handle, operation, &one, a, square, b, square, &zero, d, square, d, square, nullptr, nullptr, 0, 0), d, 4);
}

int main() {
  // CHECK: rows: status 0, 19 -10 43 -14
  productByRows<__nv_bfloat16>("rows", CUDA_R_16BF);

  // The line through (0, 1), (1, 3) and (2, 5).
  cublasHandle_t blas;
  cublasCreate(&blas);
  float *fit = upload<float>({1, 3, 5});
  int info = 0;
  // CHECK: least squares: status 0, 1 2
  show("least squares", cublasSgelsBatched(blas, CUBLAS_OP_N, 3, 2, 1, upload<float *>({upload<float>({1, 1, 1, 0, 1, 2})}), 3, upload<float *>({fit}), 3, &info, nullptr, 1), fit, 2);

  // The square of [1 2; 0 3].
  cusparseHandle_t sparse;
  cusparseCreate(&sparse);
  cusparseSpMatDescr_t a, c;
  cusparseSpGEMMDescr_t state;
  int *offsets = numbers<int>(1), *columns = numbers<int>(1);
  float *values = numbers<float>(1), *buffer = numbers<float>(1);
#define INDICES CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F
  cusparseCreateCsr(&a, 2, 2, 3, upload<int>({0, 2, 3}), upload<int>({1, 0, 1}), upload<float>({2, 1, 3}), INDICES);
  cusparseCreateCsr(&c, 2, 2, 0, offsets, nullptr, nullptr, INDICES);
  cusparseSpGEMM_createDescr(&state);
  constexpr auto Plain = CUSPARSE_OPERATION_NON_TRANSPOSE;
#define PRODUCT sparse, Plain, Plain, &one, a, a, &zero, c, CUDA_R_32F, CUSPARSE_SPGEMM_DEFAULT, state
  size_t size = 0;
  int64_t rows, width, count;
  cusparseSpGEMM_compute(PRODUCT, &size, nullptr);
  cusparseSpGEMM_compute(PRODUCT, &size, buffer);
  cusparseSpMatGetSize(c, &rows, &width, &count);
  cusparseCsrSetPointers(c, offsets, columns, values);
  // CHECK: square: status 0, 1 8 9{{$}}
  show("square", cusparseSpGEMM_copy(PRODUCT), values, count);
  // CHECK: columns: status 0, 0 1 1
  show("columns", 0, columns, count);

  cusparseDnMatDescr_t dense;
  cusparseCreateDnMat(&dense, 2, 2, 2, upload<float>({1, 2, 3, 4}), CUDA_R_32F, CUSPARSE_ORDER_ROW);
  // CHECK: sampled: status 0, 7 10 22
  show("sampled", cusparseSDDMM(sparse, Plain, Plain, &one, dense, dense, &zero, c, CUDA_R_32F, CUSPARSE_SDDMM_ALG_DEFAULT, buffer), values, 3);

  float *x = upload<float>({4, 8, 8});
  // CHECK: tridiagonal: status 0, 1 2 3
  show("tridiagonal", cusparseSgtsv2(sparse, 3, 1, upload<float>({0, 1, 1}), upload<float>({2, 2, 2}), upload<float>({1, 1, 0}), x, 3, buffer), x, 3);

  int *down = upload<int>({1, 0, 1}), *across = upload<int>({2, 5, 0}), *order = numbers<int>(1);
  cusparseCreateIdentityPermutation(sparse, 3, order);
  // CHECK: order: status 0, 1 2 0
  show("order", cusparseXcoosortByRow(sparse, 2, 6, 3, down, across, order, buffer), order, 3);
}
