/* cuSPARSE: its generic API, conversions, blocks, incomplete factorizations and banded systems. */
#ifndef CUSPARSE_H_
#define CUSPARSE_H_

#include "cuComplex.h"
#include "cuda_fp16.h"
#include "cuda_runtime_api.h"
#include "library_types.h"

#include <stdint.h>
#include <stdio.h>

#define CUSPARSE_VER_MAJOR 12
#define CUSPARSE_VER_MINOR 6
#define CUSPARSE_VER_PATCH 0
#define CUSPARSE_VER_BUILD 0
#define CUSPARSE_VERSION (CUSPARSE_VER_MAJOR * 1000 + CUSPARSE_VER_MINOR * 100 + CUSPARSE_VER_PATCH)
#define CUSPARSEAPI

#include "waste/sparse_types.h"

/* The routines that take a handle, as rows of X(name, implementation, element type, parameters...).
   This header declares them from the rows, and the library defines them from the same ones. Where
   descriptors give the element type, the row's is a placeholder. `workspace` is the implementation
   of every function that only says how large a buffer must be. */
/* clang-format off */
#define WASTE_SPARSE_PRODUCT(Input, Output) \
  const void *alpha, cusparseConstSpMatDescr_t a, Input b, const void *beta, Output c, \
  cudaDataType compute
#define WASTE_SPARSE_SPMV cusparseOperation_t op, \
  WASTE_SPARSE_PRODUCT(cusparseConstDnVecDescr_t, cusparseDnVecDescr_t), cusparseSpMVAlg_t algorithm
#define WASTE_SPARSE_SPMM cusparseOperation_t opA, cusparseOperation_t opB, \
  WASTE_SPARSE_PRODUCT(cusparseConstDnMatDescr_t, cusparseDnMatDescr_t), cusparseSpMMAlg_t algorithm
#define WASTE_SPARSE_SPGEMM cusparseOperation_t opA, cusparseOperation_t opB, \
  WASTE_SPARSE_PRODUCT(cusparseConstSpMatDescr_t, cusparseSpMatDescr_t), \
  cusparseSpGEMMAlg_t algorithm, cusparseSpGEMMDescr_t state
#define WASTE_SPARSE_REUSE cusparseOperation_t opA, cusparseOperation_t opB, \
  cusparseConstSpMatDescr_t a, cusparseConstSpMatDescr_t b, cusparseSpMatDescr_t c, \
  cusparseSpGEMMAlg_t algorithm, cusparseSpGEMMDescr_t state, size_t *size, void *buffer
#define WASTE_SPARSE_PATTERN(A) const cusparseMatDescr_t descriptor##A, int nnz##A, \
  const int *offsets##A, const int *columns##A
#define WASTE_SPARSE_SORT(X, name, implementation) \
  X(name##_bufferSizeExt, workspace, float, int m, int n, int nnz, const int *offsets, \
    const int *indices, size_t *size) \
  X(name, implementation, float, int m, int n, int nnz, const cusparseMatDescr_t descriptor, \
    const int *offsets, int *indices, int *order, void *buffer)
#define WASTE_SPARSE_SDDMM cusparseOperation_t opA, cusparseOperation_t opB, const void *alpha, \
  cusparseConstDnMatDescr_t a, cusparseConstDnMatDescr_t b, const void *beta, \
  cusparseSpMatDescr_t c, cudaDataType compute, cusparseSDDMMAlg_t algorithm
#define WASTE_SPARSE_SPSV cusparseOperation_t op, const void *alpha, cusparseConstSpMatDescr_t a, \
  cusparseConstDnVecDescr_t x, cusparseDnVecDescr_t y, cudaDataType compute, \
  cusparseSpSVAlg_t algorithm, cusparseSpSVDescr_t state
#define WASTE_SPARSE_SPSM cusparseOperation_t opA, cusparseOperation_t opB, const void *alpha, \
  cusparseConstSpMatDescr_t a, cusparseConstDnMatDescr_t b, cusparseDnMatDescr_t c, \
  cudaDataType compute, cusparseSpSMAlg_t algorithm, cusparseSpSMDescr_t state
#define WASTE_SPARSE_SPVV cusparseOperation_t op, cusparseConstSpVecDescr_t x, \
  cusparseConstDnVecDescr_t y
#define WASTE_SPARSE_TO_DENSE cusparseConstSpMatDescr_t from, cusparseDnMatDescr_t to, \
  cusparseSparseToDenseAlg_t algorithm
#define WASTE_SPARSE_FROM_DENSE cusparseConstDnMatDescr_t from, cusparseSpMatDescr_t to, \
  cusparseDenseToSparseAlg_t algorithm
#define WASTE_SPARSE_CSR2CSC int m, int n, int nnz, const void *values, const int *offsets, \
  const int *columns, void *cscValues, int *cscOffsets, int *cscRows, cudaDataType type, \
  cusparseAction_t action, cusparseIndexBase_t base, cusparseCsr2CscAlg_t algorithm

#define WASTE_SPARSE_GENERIC(X) \
  X(cusparseSpMV_bufferSize, workspace, float, WASTE_SPARSE_SPMV, size_t *size) \
  X(cusparseSpMV_preprocess, prepare, float, WASTE_SPARSE_SPMV, void *buffer) \
  X(cusparseSpMV, spmv, float, WASTE_SPARSE_SPMV, void *buffer) \
  X(cusparseSpMM_bufferSize, workspace, float, WASTE_SPARSE_SPMM, size_t *size) \
  X(cusparseSpMM_preprocess, prepare, float, WASTE_SPARSE_SPMM, void *buffer) \
  X(cusparseSpMM, spmm, float, WASTE_SPARSE_SPMM, void *buffer) \
  X(cusparseSDDMM_bufferSize, workspace, float, WASTE_SPARSE_SDDMM, size_t *size) \
  X(cusparseSDDMM_preprocess, prepare, float, WASTE_SPARSE_SDDMM, void *buffer) \
  X(cusparseSDDMM, sddmm, float, WASTE_SPARSE_SDDMM, void *buffer) \
  X(cusparseSpGEMM_workEstimation, estimateProduct, float, WASTE_SPARSE_SPGEMM, size_t *size, \
    void *buffer) \
  X(cusparseSpGEMM_compute, spgemm, float, WASTE_SPARSE_SPGEMM, size_t *size, void *buffer) \
  X(cusparseSpGEMM_copy, copyProduct, float, WASTE_SPARSE_SPGEMM) \
  X(cusparseSpGEMM_estimateMemory, estimateMemory, float, WASTE_SPARSE_SPGEMM, float share, \
    size_t *size3, void *buffer3, size_t *size2) \
  X(cusparseSpGEMMreuse_workEstimation, estimatePattern, float, WASTE_SPARSE_REUSE) \
  X(cusparseSpGEMMreuse_nnz, findPattern, float, WASTE_SPARSE_REUSE, size_t *size3, \
    void *buffer3, size_t *size4, void *buffer4) \
  X(cusparseSpGEMMreuse_copy, copyPattern, float, WASTE_SPARSE_REUSE) \
  X(cusparseSpGEMMreuse_compute, recomputeProduct, float, WASTE_SPARSE_SPGEMM) \
  X(cusparseSpSV_updateMatrix, updateTriangle, float, cusparseSpSVDescr_t state, void *values, \
    cusparseSpSVUpdate_t part) \
  X(cusparseSpSM_updateMatrix, updateTriangle, float, cusparseSpSMDescr_t state, void *values, \
    cusparseSpSMUpdate_t part) \
  X(cusparseSpSV_bufferSize, workspace, float, WASTE_SPARSE_SPSV, size_t *size) \
  X(cusparseSpSV_analysis, analyseSv, float, WASTE_SPARSE_SPSV, void *buffer) \
  X(cusparseSpSV_solve, spsv, float, WASTE_SPARSE_SPSV) \
  X(cusparseSpSM_bufferSize, workspace, float, WASTE_SPARSE_SPSM, size_t *size) \
  X(cusparseSpSM_analysis, analyseSm, float, WASTE_SPARSE_SPSM, void *buffer) \
  X(cusparseSpSM_solve, spsm, float, WASTE_SPARSE_SPSM) \
  X(cusparseSpVV_bufferSize, workspace, float, WASTE_SPARSE_SPVV, const void *result, \
    cudaDataType compute, size_t *size) \
  X(cusparseSpVV, spvv, float, WASTE_SPARSE_SPVV, void *result, cudaDataType compute, \
    void *buffer) \
  X(cusparseAxpby, axpby, float, const void *alpha, cusparseConstSpVecDescr_t x, \
    const void *beta, cusparseDnVecDescr_t y) \
  X(cusparseRot, rotate, float, const void *cosine, const void *sine, cusparseSpVecDescr_t x, \
    cusparseDnVecDescr_t y) \
  X(cusparseGather, gather, float, cusparseConstDnVecDescr_t y, cusparseSpVecDescr_t x) \
  X(cusparseScatter, scatter, float, cusparseConstSpVecDescr_t x, cusparseDnVecDescr_t y) \
  X(cusparseSparseToDense_bufferSize, workspace, float, WASTE_SPARSE_TO_DENSE, size_t *size) \
  X(cusparseSparseToDense, sparseToDense, float, WASTE_SPARSE_TO_DENSE, void *buffer) \
  X(cusparseDenseToSparse_bufferSize, workspace, float, WASTE_SPARSE_FROM_DENSE, size_t *size) \
  X(cusparseDenseToSparse_analysis, countNonzeros, float, WASTE_SPARSE_FROM_DENSE, void *buffer) \
  X(cusparseDenseToSparse_convert, denseToSparse, float, WASTE_SPARSE_FROM_DENSE, void *buffer) \
  X(cusparseCsr2cscEx2_bufferSize, workspace, float, WASTE_SPARSE_CSR2CSC, size_t *size) \
  X(cusparseCsr2cscEx2, csr2csc, float, WASTE_SPARSE_CSR2CSC, void *buffer) \
  X(cusparseXcoo2csr, coo2csr, float, const int *rows, int nnz, int m, int *offsets, \
    cusparseIndexBase_t base) \
  X(cusparseXcsr2coo, csr2coo, float, const int *offsets, int nnz, int m, int *rows, \
    cusparseIndexBase_t base) \
  X(cusparseCreateIdentityPermutation, identity, float, int n, int *order) \
  X(cusparseXcoosort_bufferSizeExt, workspace, float, int m, int n, int nnz, const int *rows, \
    const int *columns, size_t *size) \
  X(cusparseXcoosortByRow, sortByRow, float, int m, int n, int nnz, int *rows, int *columns, \
    int *order, void *buffer) \
  X(cusparseXcoosortByColumn, sortByColumn, float, int m, int n, int nnz, int *rows, \
    int *columns, int *order, void *buffer) \
  WASTE_SPARSE_SORT(X, cusparseXcsrsort, sortRows) \
  WASTE_SPARSE_SORT(X, cusparseXcscsort, sortColumns) \
  X(cusparseXcsrgeam2Nnz, countSum, float, int m, int n, WASTE_SPARSE_PATTERN(A), \
    WASTE_SPARSE_PATTERN(B), const cusparseMatDescr_t descriptor, int *offsets, int *total, \
    void *buffer) \
  X(cusparseXcsr2bsrNnz, countBlocks, float, cusparseDirection_t within, int m, int n, \
    const cusparseMatDescr_t descriptor, const int *offsets, const int *columns, int edge, \
    const cusparseMatDescr_t newDescriptor, int *newOffsets, int *total) \
  X(cusparseXbsrsv2_zeroPivot, zeroPivot, float, bsrsv2Info_t info, int *position) \
  X(cusparseXbsrsm2_zeroPivot, zeroPivot, float, bsrsm2Info_t info, int *position) \
  X(cusparseXcsrilu02_zeroPivot, zeroPivot, float, csrilu02Info_t info, int *position) \
  X(cusparseXcsric02_zeroPivot, zeroPivot, float, csric02Info_t info, int *position)

#define WASTE_SPARSE_SQUARE(T, Info) int m, int nnz, const cusparseMatDescr_t descriptor, \
  T *values, const int *offsets, const int *columns, Info info
#define WASTE_SPARSE_INCOMPLETE(X, name, implementation, T, Info) \
  X(name##_bufferSize, workspace, T, WASTE_SPARSE_SQUARE(T, Info), int *size) \
  X(name##_analysis, findMissingDiagonal, T, WASTE_SPARSE_SQUARE(const T, Info), \
    cusparseSolvePolicy_t policy, void *buffer) \
  X(name, implementation, T, WASTE_SPARSE_SQUARE(T, Info), cusparseSolvePolicy_t policy, \
    void *buffer)

#define WASTE_SPARSE_DIAGONALS(T) const T *below, const T *diagonal, const T *above
#define WASTE_SPARSE_GTSV(X, name, T) \
  X(name##_bufferSizeExt, workspace, T, int m, int n, WASTE_SPARSE_DIAGONALS(T), const T *b, \
    int ldb, size_t *size) \
  X(name, gtsv, T, int m, int n, WASTE_SPARSE_DIAGONALS(T), T *b, int ldb, void *buffer)

#define WASTE_SPARSE_PENTA(T) int algorithm, int m, T *lowest, T *below, T *diagonal, T *above, \
  T *highest, T *x, int count

#define WASTE_SPARSE_TERM(T, A) const T *factor##A, const cusparseMatDescr_t descriptor##A, \
  int nnz##A, const T *values##A, const int *offsets##A, const int *columns##A
#define WASTE_SPARSE_SUM(T) int m, int n, WASTE_SPARSE_TERM(T, A), WASTE_SPARSE_TERM(T, B), \
  const cusparseMatDescr_t descriptor

#define WASTE_SPARSE_BSR(T) const cusparseMatDescr_t descriptor, T *values, const int *offsets, \
  const int *columns, int edge
#define WASTE_SPARSE_ONE_OP cusparseDirection_t within, cusparseOperation_t op, int m
#define WASTE_SPARSE_TWO_OPS cusparseDirection_t within, cusparseOperation_t opA, \
  cusparseOperation_t opB, int m, int n
#define WASTE_SPARSE_REBLOCK(T) cusparseDirection_t within, int m, int n, \
  WASTE_SPARSE_BSR(const T), const cusparseMatDescr_t newDescriptor, T *newValues, \
  int *newOffsets, int *newColumns
#define WASTE_SPARSE_POLICY cusparseSolvePolicy_t policy, void *buffer

#define WASTE_SPARSE_BLOCKS(X, P, T) \
  X(P##csr2bsr, csr2bsr, T, WASTE_SPARSE_REBLOCK(T)) \
  X(P##bsr2csr, bsr2csr, T, WASTE_SPARSE_REBLOCK(T)) \
  X(P##bsrmv, bsrmv, T, WASTE_SPARSE_ONE_OP, int n, int nnz, const T *alpha, \
    WASTE_SPARSE_BSR(const T), const T *x, const T *beta, T *y) \
  X(P##bsrmm, bsrmm, T, WASTE_SPARSE_TWO_OPS, int k, int nnz, const T *alpha, \
    WASTE_SPARSE_BSR(const T), const T *b, int ldb, const T *beta, T *c, int ldc) \
  X(P##bsrsv2_bufferSize, workspace, T, WASTE_SPARSE_ONE_OP, int nnz, WASTE_SPARSE_BSR(T), \
    bsrsv2Info_t info, int *size) \
  X(P##bsrsv2_analysis, analyseBsrsv, T, WASTE_SPARSE_ONE_OP, int nnz, \
    WASTE_SPARSE_BSR(const T), bsrsv2Info_t info, WASTE_SPARSE_POLICY) \
  X(P##bsrsv2_solve, bsrsv, T, WASTE_SPARSE_ONE_OP, int nnz, const T *alpha, \
    WASTE_SPARSE_BSR(const T), bsrsv2Info_t info, const T *b, T *x, WASTE_SPARSE_POLICY) \
  X(P##bsrsm2_bufferSize, workspace, T, WASTE_SPARSE_TWO_OPS, int nnz, WASTE_SPARSE_BSR(T), \
    bsrsm2Info_t info, int *size) \
  X(P##bsrsm2_analysis, analyseBsrsm, T, WASTE_SPARSE_TWO_OPS, int nnz, \
    WASTE_SPARSE_BSR(const T), bsrsm2Info_t info, WASTE_SPARSE_POLICY) \
  X(P##bsrsm2_solve, bsrsm, T, WASTE_SPARSE_TWO_OPS, int nnz, const T *alpha, \
    WASTE_SPARSE_BSR(const T), bsrsm2Info_t info, const T *b, int ldb, T *x, int ldx, \
    WASTE_SPARSE_POLICY)

#define WASTE_SPARSE_TYPED(X, P, T) \
  WASTE_SPARSE_BLOCKS(X, P, T) \
  X(P##csrgeam2_bufferSizeExt, workspace, T, WASTE_SPARSE_SUM(T), const T *values, \
    const int *offsets, const int *columns, size_t *size) \
  X(P##csrgeam2, addMatrices, T, WASTE_SPARSE_SUM(T), T *values, int *offsets, int *columns, \
    void *buffer) \
  X(P##nnz, countDense, T, cusparseDirection_t along, int m, int n, \
    const cusparseMatDescr_t descriptor, const T *a, int lda, int *perLine, int *total) \
  X(P##nnz_compress, countLarge, T, int m, const cusparseMatDescr_t descriptor, const T *values, \
    const int *offsets, int *perRow, int *total, T tolerance) \
  X(P##csr2csr_compress, dropSmall, T, int m, int n, const cusparseMatDescr_t descriptor, \
    const T *values, const int *columns, const int *offsets, int nnz, const int *perRow, \
    T *newValues, int *newColumns, int *newOffsets, T tolerance) \
  X(P##csrilu02_numericBoost, setBoost, T, csrilu02Info_t info, int enable, double *tolerance, \
    T *value) \
  X(P##gtsvInterleavedBatch_bufferSizeExt, workspace, T, int algorithm, int m, \
    WASTE_SPARSE_DIAGONALS(T), const T *x, int count, size_t *size) \
  X(P##gtsvInterleavedBatch, gtsvInterleaved, T, int algorithm, int m, T *below, T *diagonal, \
    T *above, T *x, int count, void *buffer) \
  X(P##gpsvInterleavedBatch_bufferSizeExt, workspace, T, WASTE_SPARSE_PENTA(const T), \
    size_t *size) \
  X(P##gpsvInterleavedBatch, gpsvInterleaved, T, WASTE_SPARSE_PENTA(T), void *buffer) \
  WASTE_SPARSE_INCOMPLETE(X, P##csrilu02, incompleteLu, T, csrilu02Info_t) \
  WASTE_SPARSE_INCOMPLETE(X, P##csric02, incompleteCholesky, T, csric02Info_t) \
  WASTE_SPARSE_GTSV(X, P##gtsv2, T) \
  WASTE_SPARSE_GTSV(X, P##gtsv2_nopivot, T) \
  X(P##gtsv2StridedBatch_bufferSizeExt, workspace, T, int m, WASTE_SPARSE_DIAGONALS(T), \
    const T *x, int count, int stride, size_t *size) \
  X(P##gtsv2StridedBatch, gtsvStrided, T, int m, WASTE_SPARSE_DIAGONALS(T), T *x, int count, \
    int stride, void *buffer) \
  X(P##csrmv, csrmv, T, cusparseOperation_t op, int m, int n, int nnz, const T *alpha, \
    const cusparseMatDescr_t descriptor, const T *values, const int *offsets, const int *columns, \
    const T *x, const T *beta, T *y)

#define WASTE_SPARSE_ROUTINES(X) \
  WASTE_SPARSE_GENERIC(X) \
  WASTE_SPARSE_TYPED(X, cusparseS, float) \
  WASTE_SPARSE_TYPED(X, cusparseD, double) \
  WASTE_SPARSE_TYPED(X, cusparseC, cuComplex) \
  WASTE_SPARSE_TYPED(X, cusparseZ, cuDoubleComplex)
/* clang-format on */

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

#define WASTE_DECLARE(name, implementation, T, ...)                                                \
  cusparseStatus_t name(cusparseHandle_t handle, __VA_ARGS__);
WASTE_SPARSE_ROUTINES(WASTE_DECLARE)
#undef WASTE_DECLARE

cusparseStatus_t cusparseCreate(cusparseHandle_t *handle);
cusparseStatus_t cusparseDestroy(cusparseHandle_t handle);
cusparseStatus_t cusparseGetVersion(cusparseHandle_t handle, int *version);
cusparseStatus_t cusparseGetProperty(libraryPropertyType part, int *value);
cusparseStatus_t cusparseSetStream(cusparseHandle_t handle, cudaStream_t stream);
cusparseStatus_t cusparseGetStream(cusparseHandle_t handle, cudaStream_t *stream);
cusparseStatus_t cusparseSetPointerMode(cusparseHandle_t handle, cusparsePointerMode_t mode);
cusparseStatus_t cusparseGetPointerMode(cusparseHandle_t handle, cusparsePointerMode_t *mode);
const char *cusparseGetErrorName(cusparseStatus_t status);
const char *cusparseGetErrorString(cusparseStatus_t status);

/* The descriptors of the typed routines. */
cusparseStatus_t cusparseCreateMatDescr(cusparseMatDescr_t *descriptor);
cusparseStatus_t cusparseDestroyMatDescr(cusparseMatDescr_t descriptor);
cusparseStatus_t cusparseSetMatType(cusparseMatDescr_t descriptor, cusparseMatrixType_t value);
cusparseMatrixType_t cusparseGetMatType(cusparseMatDescr_t descriptor);
cusparseStatus_t cusparseSetMatFillMode(cusparseMatDescr_t descriptor, cusparseFillMode_t value);
cusparseFillMode_t cusparseGetMatFillMode(cusparseMatDescr_t descriptor);
cusparseStatus_t cusparseSetMatDiagType(cusparseMatDescr_t descriptor, cusparseDiagType_t value);
cusparseDiagType_t cusparseGetMatDiagType(cusparseMatDescr_t descriptor);
cusparseStatus_t cusparseSetMatIndexBase(cusparseMatDescr_t descriptor, cusparseIndexBase_t value);
cusparseIndexBase_t cusparseGetMatIndexBase(cusparseMatDescr_t descriptor);
cusparseStatus_t cusparseCreateCsrilu02Info(csrilu02Info_t *info);
cusparseStatus_t cusparseDestroyCsrilu02Info(csrilu02Info_t info);
cusparseStatus_t cusparseCreateBsrsv2Info(bsrsv2Info_t *info);
cusparseStatus_t cusparseDestroyBsrsv2Info(bsrsv2Info_t info);
cusparseStatus_t cusparseCreateBsrsm2Info(bsrsm2Info_t *info);
cusparseStatus_t cusparseDestroyBsrsm2Info(bsrsm2Info_t info);
cusparseStatus_t cusparseCreateCsric02Info(csric02Info_t *info);
cusparseStatus_t cusparseDestroyCsric02Info(csric02Info_t info);

/* The descriptors of the generic API. Each can also be made of memory that is const. */
#define WASTE_DECLARE(Const, Memory)                                                               \
  cusparseStatus_t cusparseCreate##Const##DnVec(cusparse##Const##DnVecDescr_t *result,             \
                                                int64_t size, Memory *values, cudaDataType type);  \
  cusparseStatus_t cusparseCreate##Const##SpVec(                                                   \
      cusparse##Const##SpVecDescr_t *result, int64_t size, int64_t nnz, Memory *indices,           \
      Memory *values, cusparseIndexType_t indexType, cusparseIndexBase_t base, cudaDataType type); \
  cusparseStatus_t cusparseCreate##Const##DnMat(                                                   \
      cusparse##Const##DnMatDescr_t *result, int64_t rows, int64_t columns, int64_t ld,            \
      Memory *values, cudaDataType type, cusparseOrder_t order);                                   \
  cusparseStatus_t cusparseCreate##Const##Csr(                                                     \
      cusparse##Const##SpMatDescr_t *result, int64_t rows, int64_t columns, int64_t nnz,           \
      Memory *offsets, Memory *indices, Memory *values, cusparseIndexType_t offsetType,            \
      cusparseIndexType_t indexType, cusparseIndexBase_t base, cudaDataType type);                 \
  cusparseStatus_t cusparseCreate##Const##Csc(                                                     \
      cusparse##Const##SpMatDescr_t *result, int64_t rows, int64_t columns, int64_t nnz,           \
      Memory *offsets, Memory *indices, Memory *values, cusparseIndexType_t offsetType,            \
      cusparseIndexType_t indexType, cusparseIndexBase_t base, cudaDataType type);                 \
  cusparseStatus_t cusparseCreate##Const##Coo(                                                     \
      cusparse##Const##SpMatDescr_t *result, int64_t rows, int64_t columns, int64_t nnz,           \
      Memory *rowIndices, Memory *columnIndices, Memory *values, cusparseIndexType_t indexType,    \
      cusparseIndexBase_t base, cudaDataType type);                                                \
  cusparseStatus_t cusparseCreate##Const##Bsr(                                                     \
      cusparse##Const##SpMatDescr_t *result, int64_t rows, int64_t columns, int64_t blocks,        \
      int64_t blockRows, int64_t blockColumns, Memory *offsets, Memory *indices, Memory *values,   \
      cusparseIndexType_t offsetType, cusparseIndexType_t indexType, cusparseIndexBase_t base,     \
      cudaDataType type, cusparseOrder_t order);                                                   \
  cusparseStatus_t cusparse##Const##CsrGet(                                                        \
      cusparse##Const##SpMatDescr_t matrix, int64_t *rows, int64_t *columns, int64_t *nnz,         \
      Memory **outer, Memory **inner, Memory **values, cusparseIndexType_t *offsetType,            \
      cusparseIndexType_t *indexType, cusparseIndexBase_t *base, cudaDataType *type);              \
  cusparseStatus_t cusparse##Const##CscGet(                                                        \
      cusparse##Const##SpMatDescr_t matrix, int64_t *rows, int64_t *columns, int64_t *nnz,         \
      Memory **outer, Memory **inner, Memory **values, cusparseIndexType_t *offsetType,            \
      cusparseIndexType_t *indexType, cusparseIndexBase_t *base, cudaDataType *type);              \
  cusparseStatus_t cusparse##Const##CooGet(                                                        \
      cusparse##Const##SpMatDescr_t matrix, int64_t *rows, int64_t *columns, int64_t *nnz,         \
      Memory **outer, Memory **inner, Memory **values, cusparseIndexType_t *indexType,             \
      cusparseIndexBase_t *base, cudaDataType *type);                                              \
  cusparseStatus_t cusparse##Const##SpVecGet(cusparse##Const##SpVecDescr_t vector, int64_t *size,  \
                                             int64_t *nnz, Memory **indices, Memory **values,      \
                                             cusparseIndexType_t *indexType,                       \
                                             cusparseIndexBase_t *base, cudaDataType *type);       \
  cusparseStatus_t cusparse##Const##DnVecGet(cusparse##Const##DnVecDescr_t vector, int64_t *size,  \
                                             Memory **values, cudaDataType *type);                 \
  cusparseStatus_t cusparse##Const##DnMatGet(cusparse##Const##DnMatDescr_t matrix, int64_t *rows,  \
                                             int64_t *columns, int64_t *ld, Memory **values,       \
                                             cudaDataType *type, cusparseOrder_t *order);          \
  cusparseStatus_t cusparse##Const##DnVecGetValues(cusparse##Const##DnVecDescr_t descriptor,       \
                                                   Memory **values);                               \
  cusparseStatus_t cusparse##Const##SpVecGetValues(cusparse##Const##SpVecDescr_t descriptor,       \
                                                   Memory **values);                               \
  cusparseStatus_t cusparse##Const##DnMatGetValues(cusparse##Const##DnMatDescr_t descriptor,       \
                                                   Memory **values);                               \
  cusparseStatus_t cusparse##Const##SpMatGetValues(cusparse##Const##SpMatDescr_t descriptor,       \
                                                   Memory **values);
WASTE_DECLARE(, void)
WASTE_DECLARE(Const, const void)
#undef WASTE_DECLARE

cusparseStatus_t cusparseDestroyDnVec(cusparseConstDnVecDescr_t descriptor);
cusparseStatus_t cusparseDnVecSetValues(cusparseDnVecDescr_t descriptor, void *values);
cusparseStatus_t cusparseDestroySpVec(cusparseConstSpVecDescr_t descriptor);
cusparseStatus_t cusparseSpVecSetValues(cusparseSpVecDescr_t descriptor, void *values);
cusparseStatus_t cusparseDestroyDnMat(cusparseConstDnMatDescr_t descriptor);
cusparseStatus_t cusparseDnMatSetValues(cusparseDnMatDescr_t descriptor, void *values);
cusparseStatus_t cusparseDestroySpMat(cusparseConstSpMatDescr_t descriptor);
cusparseStatus_t cusparseSpMatSetValues(cusparseSpMatDescr_t descriptor, void *values);
cusparseStatus_t cusparseCsrSetPointers(cusparseSpMatDescr_t matrix, void *outer, void *inner,
                                        void *values);
cusparseStatus_t cusparseCscSetPointers(cusparseSpMatDescr_t matrix, void *outer, void *inner,
                                        void *values);
cusparseStatus_t cusparseCooSetPointers(cusparseSpMatDescr_t matrix, void *outer, void *inner,
                                        void *values);
cusparseStatus_t cusparseSpVecGetIndexBase(cusparseConstSpVecDescr_t vector,
                                           cusparseIndexBase_t *base);
cusparseStatus_t cusparseDnMatSetStridedBatch(cusparseDnMatDescr_t matrix, int count,
                                              int64_t stride);
cusparseStatus_t cusparseCooSetStridedBatch(cusparseSpMatDescr_t matrix, int count, int64_t stride);
cusparseStatus_t cusparseCsrSetStridedBatch(cusparseSpMatDescr_t matrix, int count,
                                            int64_t offsets_stride, int64_t stride);
cusparseStatus_t cusparseDnMatGetStridedBatch(cusparseConstDnMatDescr_t matrix, int *count,
                                              int64_t *stride);
cusparseStatus_t cusparseSpMatGetStridedBatch(cusparseConstSpMatDescr_t matrix, int *count);
cusparseStatus_t cusparseSpMatGetSize(cusparseConstSpMatDescr_t matrix, int64_t *rows,
                                      int64_t *columns, int64_t *nnz);
cusparseStatus_t cusparseSpMatGetFormat(cusparseConstSpMatDescr_t matrix, cusparseFormat_t *format);
cusparseStatus_t cusparseSpMatGetIndexBase(cusparseConstSpMatDescr_t matrix,
                                           cusparseIndexBase_t *base);
cusparseStatus_t cusparseSpMatSetAttribute(cusparseSpMatDescr_t matrix,
                                           cusparseSpMatAttribute_t which, void *value,
                                           size_t size);
cusparseStatus_t cusparseSpMatGetAttribute(cusparseConstSpMatDescr_t matrix,
                                           cusparseSpMatAttribute_t which, void *value,
                                           size_t size);
cusparseStatus_t cusparseSpSV_createDescr(cusparseSpSVDescr_t *state);
cusparseStatus_t cusparseSpSV_destroyDescr(cusparseSpSVDescr_t state);
cusparseStatus_t cusparseSpSM_createDescr(cusparseSpSMDescr_t *state);
cusparseStatus_t cusparseSpSM_destroyDescr(cusparseSpSMDescr_t state);
cusparseStatus_t cusparseSpGEMM_createDescr(cusparseSpGEMMDescr_t *state);
cusparseStatus_t cusparseSpGEMM_destroyDescr(cusparseSpGEMMDescr_t state);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
