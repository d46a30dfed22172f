/* The typed routines of cuBLAS. The headers declare them from these lists, and the library defines
   them from the same ones.

   A row is X(name, implementation, element type, parameters...). P is the letter of the element
   type T, R its real type, and I the type of sizes. The API M says how options and scalars are
   passed: WASTE_V2 by enums and pointers, and WASTE_V1, the legacy API, by letters and values. */
#ifndef WASTE_BLAS_ROUTINES_H
#define WASTE_BLAS_ROUTINES_H

#define WASTE_V2_OP cublasOperation_t
#define WASTE_V2_FILL cublasFillMode_t
#define WASTE_V2_SIDE cublasSideMode_t
#define WASTE_V2_DIAG cublasDiagType_t
#define WASTE_V2_SCALAR(T) const T *
#define WASTE_V1_OP char
#define WASTE_V1_FILL char
#define WASTE_V1_SIDE char
#define WASTE_V1_DIAG char
#define WASTE_V1_SCALAR(T) T

/* clang-format off */
#define WASTE_BLAS_FOR_ANY(X, M, P, T, R, I) \
  X(P##axpy, axpy, T, I n, M##_SCALAR(T) alpha, const T *x, I incx, T *y, I incy) \
  X(P##scal, scal, T, I n, M##_SCALAR(T) alpha, T *x, I incx) \
  X(P##copy, copy, T, I n, const T *x, I incx, T *y, I incy) \
  X(P##swap, swap, T, I n, T *x, I incx, T *y, I incy) \
  X(P##rot, rot, T, I n, T *x, I incx, T *y, I incy, M##_SCALAR(R) c, M##_SCALAR(T) s) \
  X(P##rotg, rotg, T, T *a, T *b, R *c, T *s) \
  X(P##gemv, gemv, T, M##_OP trans, I m, I n, M##_SCALAR(T) alpha, const T *a, I lda, \
    const T *x, I incx, M##_SCALAR(T) beta, T *y, I incy) \
  X(P##gbmv, gbmv, T, M##_OP trans, I m, I n, I kl, I ku, M##_SCALAR(T) alpha, const T *a, I lda, \
    const T *x, I incx, M##_SCALAR(T) beta, T *y, I incy) \
  X(P##symv, symv, T, M##_FILL uplo, I n, M##_SCALAR(T) alpha, const T *a, I lda, \
    const T *x, I incx, M##_SCALAR(T) beta, T *y, I incy) \
  X(P##syr, syr, T, M##_FILL uplo, I n, M##_SCALAR(T) alpha, const T *x, I incx, T *a, I lda) \
  X(P##syr2, syr2, T, M##_FILL uplo, I n, M##_SCALAR(T) alpha, const T *x, I incx, \
    const T *y, I incy, T *a, I lda) \
  WASTE_BLAS_TRIANGULAR(X, M, P, T, I, mv) \
  WASTE_BLAS_TRIANGULAR(X, M, P, T, I, sv) \
  X(P##gemm, gemm, T, M##_OP transa, M##_OP transb, I m, I n, I k, M##_SCALAR(T) alpha, \
    const T *a, I lda, const T *b, I ldb, M##_SCALAR(T) beta, T *c, I ldc) \
  X(P##trsm, trsm, T, M##_SIDE side, M##_FILL uplo, M##_OP trans, M##_DIAG diag, I m, I n, \
    M##_SCALAR(T) alpha, const T *a, I lda, T *b, I ldb) \
  WASTE_BLAS_SYMMETRIC(X, M, P, T, T, I, sy)

#define WASTE_BLAS_TRIANGULAR(X, M, P, T, I, job) \
  X(P##tr##job, tr##job, T, M##_FILL uplo, M##_OP trans, M##_DIAG diag, I n, const T *a, I lda, \
    T *x, I incx) \
  X(P##tb##job, tb##job, T, M##_FILL uplo, M##_OP trans, M##_DIAG diag, I n, I k, \
    const T *a, I lda, T *x, I incx) \
  X(P##tp##job, tp##job, T, M##_FILL uplo, M##_OP trans, M##_DIAG diag, I n, const T *ap, \
    T *x, I incx)

#define WASTE_BLAS_SYMMETRIC(X, M, P, T, R, I, kind) \
  X(P##kind##mm, kind##mm, T, M##_SIDE side, M##_FILL uplo, I m, I n, M##_SCALAR(T) alpha, \
    const T *a, I lda, const T *b, I ldb, M##_SCALAR(T) beta, T *c, I ldc) \
  X(P##kind##rk, kind##rk, T, M##_FILL uplo, M##_OP trans, I n, I k, M##_SCALAR(R) alpha, \
    const T *a, I lda, M##_SCALAR(R) beta, T *c, I ldc) \
  X(P##kind##r2k, kind##r2k, T, M##_FILL uplo, M##_OP trans, I n, I k, M##_SCALAR(T) alpha, \
    const T *a, I lda, const T *b, I ldb, M##_SCALAR(R) beta, T *c, I ldc)

/* Banded and packed matrices are symmetric if they are real, and Hermitian otherwise. */
#define WASTE_BLAS_COMPACT(X, M, Pk, T, R, I) \
  X(Pk##bmv, hbmv, T, M##_FILL uplo, I n, I k, M##_SCALAR(T) alpha, const T *a, I lda, \
    const T *x, I incx, M##_SCALAR(T) beta, T *y, I incy) \
  X(Pk##pmv, hpmv, T, M##_FILL uplo, I n, M##_SCALAR(T) alpha, const T *ap, const T *x, I incx, \
    M##_SCALAR(T) beta, T *y, I incy) \
  X(Pk##pr, hpr, T, M##_FILL uplo, I n, M##_SCALAR(R) alpha, const T *x, I incx, T *ap) \
  X(Pk##pr2, hpr2, T, M##_FILL uplo, I n, M##_SCALAR(T) alpha, const T *x, I incx, \
    const T *y, I incy, T *ap)

#define WASTE_BLAS_OUTER(X, M, name, implementation, T, I) \
  X(name, implementation, T, I m, I n, M##_SCALAR(T) alpha, const T *x, I incx, \
    const T *y, I incy, T *a, I lda)

#define WASTE_BLAS_FOR_REAL(X, M, P, T, I) \
  WASTE_BLAS_FOR_ANY(X, M, P, T, T, I) \
  WASTE_BLAS_COMPACT(X, M, P##s, T, T, I) \
  WASTE_BLAS_OUTER(X, M, P##ger, geru, T, I) \
  X(P##rotm, rotm, T, I n, T *x, I incx, T *y, I incy, const T *param) \
  X(P##rotmg, rotmg, T, T *d1, T *d2, T *x1, const T *y1, T *param)

#define WASTE_BLAS_FOR_COMPLEX(X, M, P, Pr, T, R, I) \
  WASTE_BLAS_FOR_ANY(X, M, P, T, R, I) \
  WASTE_BLAS_COMPACT(X, M, P##h, T, R, I) \
  WASTE_BLAS_SYMMETRIC(X, M, P, T, R, I, he) \
  WASTE_BLAS_OUTER(X, M, P##geru, geru, T, I) \
  WASTE_BLAS_OUTER(X, M, P##gerc, gerc, T, I) \
  X(Pr##scal, scalByReal, T, I n, M##_SCALAR(R) alpha, T *x, I incx) \
  X(Pr##rot, rotByReal, T, I n, T *x, I incx, T *y, I incy, M##_SCALAR(R) c, M##_SCALAR(R) s) \
  X(P##hemv, hemv, T, M##_FILL uplo, I n, M##_SCALAR(T) alpha, const T *a, I lda, \
    const T *x, I incx, M##_SCALAR(T) beta, T *y, I incy) \
  X(P##her, her, T, M##_FILL uplo, I n, M##_SCALAR(R) alpha, const T *x, I incx, T *a, I lda) \
  X(P##her2, her2, T, M##_FILL uplo, I n, M##_SCALAR(T) alpha, const T *x, I incx, \
    const T *y, I incy, T *a, I lda)

/* The routines of BLAS that have no result. */
#define WASTE_BLAS_PROCEDURES(X, M, I) \
  WASTE_BLAS_FOR_REAL(X, M, cublasS, float, I) \
  WASTE_BLAS_FOR_REAL(X, M, cublasD, double, I) \
  WASTE_BLAS_FOR_COMPLEX(X, M, cublasC, cublasCs, cuComplex, float, I) \
  WASTE_BLAS_FOR_COMPLEX(X, M, cublasZ, cublasZd, cuDoubleComplex, double, I)

#define WASTE_BLAS_EACH_TYPE(LIST, X, I) \
  LIST(X, cublasS, float, I) \
  LIST(X, cublasD, double, I) \
  LIST(X, cublasC, cuComplex, I) \
  LIST(X, cublasZ, cuDoubleComplex, I)

/* The legacy API has no separate output. */
#define WASTE_BLAS_V2_TRMM(X, P, T, I) \
  X(P##trmm, trmm, T, cublasSideMode_t side, cublasFillMode_t uplo, cublasOperation_t trans, \
    cublasDiagType_t diag, I m, I n, const T *alpha, const T *a, I lda, const T *b, I ldb, \
    T *c, I ldc)
#define WASTE_BLAS_V1_TRMM(X, P, T, I) \
  X(P##trmm, trmmInPlace, T, char side, char uplo, char trans, char diag, I m, I n, T alpha, \
    const T *a, I lda, T *b, I ldb)

/* The routines of BLAS that have a result, whose type follows the element type in these rows. */
#define WASTE_BLAS_DOT(X, name, implementation, T, I) \
  X(name, implementation, T, T, I n, const T *x, I incx, const T *y, I incy)
#define WASTE_BLAS_MEASURES(X, Rp, Ip, T, R, I) \
  X(Rp##nrm2, nrm2, T, R, I n, const T *x, I incx) \
  X(Rp##asum, asum, T, R, I n, const T *x, I incx) \
  X(Ip##amax, iamax, T, I, I n, const T *x, I incx) \
  X(Ip##amin, iamin, T, I, I n, const T *x, I incx)
#define WASTE_BLAS_FUNCTIONS(X, I) \
  WASTE_BLAS_DOT(X, cublasSdot, dotu, float, I) \
  WASTE_BLAS_DOT(X, cublasDdot, dotu, double, I) \
  WASTE_BLAS_DOT(X, cublasCdotu, dotu, cuComplex, I) \
  WASTE_BLAS_DOT(X, cublasCdotc, dotc, cuComplex, I) \
  WASTE_BLAS_DOT(X, cublasZdotu, dotu, cuDoubleComplex, I) \
  WASTE_BLAS_DOT(X, cublasZdotc, dotc, cuDoubleComplex, I) \
  WASTE_BLAS_MEASURES(X, cublasS, cublasIs, float, float, I) \
  WASTE_BLAS_MEASURES(X, cublasD, cublasId, double, double, I) \
  WASTE_BLAS_MEASURES(X, cublasSc, cublasIc, cuComplex, float, I) \
  WASTE_BLAS_MEASURES(X, cublasDz, cublasIz, cuDoubleComplex, double, I)

/* What cuBLAS adds to BLAS. These names have no version in them. */
#define WASTE_BLAS_GEMM(X, name, T, I) \
  X(name, gemm, T, cublasOperation_t transa, cublasOperation_t transb, I m, I n, I k, \
    const T *alpha, const T *a, I lda, const T *b, I ldb, const T *beta, T *c, I ldc)

#define WASTE_BLAS_GEMM_BATCHES(X, name, T, I) \
  X(name##Batched, gemmBatched, T, cublasOperation_t transa, cublasOperation_t transb, \
    I m, I n, I k, const T *alpha, const T *const a[], I lda, const T *const b[], I ldb, \
    const T *beta, T *const c[], I ldc, I count) \
  X(name##StridedBatched, gemmStrided, T, cublasOperation_t transa, cublasOperation_t transb, \
    I m, I n, I k, const T *alpha, const T *a, I lda, long long strideA, \
    const T *b, I ldb, long long strideB, const T *beta, T *c, I ldc, long long strideC, I count)

#define WASTE_BLAS_RKX(X, name, implementation, T, R, I) \
  X(name, implementation, T, cublasFillMode_t uplo, cublasOperation_t trans, I n, I k, \
    const T *alpha, const T *a, I lda, const T *b, I ldb, const R *beta, T *c, I ldc)

#define WASTE_BLAS_TYPED_EXTENSIONS(X, P, T, I) \
  WASTE_BLAS_GEMM_BATCHES(X, P##gemm, T, I) \
  WASTE_BLAS_RKX(X, P##syrkx, syrkx, T, T, I) \
  X(P##gemvBatched, gemvBatched, T, cublasOperation_t trans, I m, I n, const T *alpha, \
    const T *const a[], I lda, const T *const x[], I incx, const T *beta, T *const y[], I incy, \
    I count) \
  X(P##gemvStridedBatched, gemvStrided, T, cublasOperation_t trans, I m, I n, const T *alpha, \
    const T *a, I lda, long long strideA, const T *x, I incx, long long strideX, const T *beta, \
    T *y, I incy, long long strideY, I count) \
  X(P##trsmBatched, trsmBatched, T, cublasSideMode_t side, cublasFillMode_t uplo, \
    cublasOperation_t trans, cublasDiagType_t diag, I m, I n, const T *alpha, \
    const T *const a[], I lda, T *const b[], I ldb, I count) \
  X(P##geam, geam, T, cublasOperation_t transa, cublasOperation_t transb, I m, I n, \
    const T *alpha, const T *a, I lda, const T *beta, const T *b, I ldb, T *c, I ldc) \
  X(P##dgmm, dgmm, T, cublasSideMode_t side, I m, I n, const T *a, I lda, const T *x, I incx, \
    T *c, I ldc)

#define WASTE_BLAS_MIXED_GEMM(X, name, T, I) \
  X(name, gemmOfMixed, T, cublasOperation_t transa, cublasOperation_t transb, I m, I n, I k, \
    const T *alpha, const void *a, cudaDataType typeA, I lda, const void *b, cudaDataType typeB, \
    I ldb, const T *beta, void *c, cudaDataType typeC, I ldc)

#define WASTE_BLAS_DOT_EX(X, name, implementation, I) \
  X(name, implementation, float, I n, const void *x, cudaDataType typeX, I incx, const void *y, \
    cudaDataType typeY, I incy, void *result, cudaDataType resultType, cudaDataType workType)

#define WASTE_BLAS_GROUPS(I) const cublasOperation_t transa[], const cublasOperation_t transb[], \
  const I m[], const I n[], const I k[]
#define WASTE_BLAS_GROUPED_GEMM(X, name, T, I) \
  X(name, gemmGrouped, T, WASTE_BLAS_GROUPS(I), const T alpha[], const T *const a[], \
    const I lda[], const T *const b[], const I ldb[], const T beta[], T *const c[], const I ldc[], \
    I groups, const I counts[])

#define WASTE_BLAS_EXTENSIONS(X, I) \
  WASTE_BLAS_EACH_TYPE(WASTE_BLAS_TYPED_EXTENSIONS, X, I) \
  WASTE_BLAS_RKX(X, cublasCherkx, herkx, cuComplex, float, I) \
  WASTE_BLAS_RKX(X, cublasZherkx, herkx, cuDoubleComplex, double, I) \
  WASTE_BLAS_GEMM(X, cublasCgemm3m, cuComplex, I) \
  WASTE_BLAS_GEMM(X, cublasZgemm3m, cuDoubleComplex, I) \
  WASTE_BLAS_GEMM_BATCHES(X, cublasCgemm3m, cuComplex, I) \
  WASTE_BLAS_MIXED_GEMM(X, cublasSgemmEx, float, I) \
  WASTE_BLAS_MIXED_GEMM(X, cublasCgemmEx, cuComplex, I) \
  WASTE_BLAS_DOT_EX(X, cublasDotEx, dotuEx, I) \
  WASTE_BLAS_DOT_EX(X, cublasDotcEx, dotcEx, I) \
  X(cublasNrm2Ex, nrm2Ex, float, I n, const void *x, cudaDataType typeX, I incx, void *result, \
    cudaDataType resultType, cudaDataType workType) \
  X(cublasAsumEx, asumEx, float, I n, const void *x, cudaDataType typeX, I incx, void *result, \
    cudaDataType resultType, cudaDataType workType) \
  X(cublasIamaxEx, iamaxEx, float, I n, const void *x, cudaDataType typeX, I incx, I *result) \
  X(cublasIaminEx, iaminEx, float, I n, const void *x, cudaDataType typeX, I incx, I *result) \
  X(cublasCopyEx, copyEx, float, I n, const void *x, cudaDataType typeX, I incx, void *y, \
    cudaDataType typeY, I incy) \
  X(cublasSwapEx, swapEx, float, I n, void *x, cudaDataType typeX, I incx, void *y, \
    cudaDataType typeY, I incy) \
  X(cublasRotEx, rotEx, float, I n, void *x, cudaDataType typeX, I incx, void *y, \
    cudaDataType typeY, I incy, const void *c, const void *s, cudaDataType angleType, \
    cudaDataType workType) \
  WASTE_BLAS_GROUPED_GEMM(X, cublasSgemmGroupedBatched, float, I) \
  WASTE_BLAS_GROUPED_GEMM(X, cublasDgemmGroupedBatched, double, I) \
  X(cublasGemmGroupedBatchedEx, gemmGroupedEx, float, WASTE_BLAS_GROUPS(I), const void *alpha, \
    const void *const a[], cudaDataType typeA, const I lda[], const void *const b[], \
    cudaDataType typeB, const I ldb[], const void *beta, void *const c[], cudaDataType typeC, \
    const I ldc[], I groups, const I counts[], cublasComputeType_t compute) \
  X(cublasScalEx, scalEx, float, I n, const void *alpha, cudaDataType alphaType, void *x, \
    cudaDataType typeX, I incx, cudaDataType workType) \
  X(cublasAxpyEx, axpyEx, float, I n, const void *alpha, cudaDataType alphaType, const void *x, \
    cudaDataType typeX, I incx, void *y, cudaDataType typeY, I incy, cudaDataType workType) \
  X(cublasGemmEx, gemmEx, float, cublasOperation_t transa, cublasOperation_t transb, \
    I m, I n, I k, const void *alpha, const void *a, cudaDataType typeA, I lda, \
    const void *b, cudaDataType typeB, I ldb, const void *beta, void *c, cudaDataType typeC, \
    I ldc, cublasComputeType_t compute, cublasGemmAlgo_t algorithm) \
  X(cublasGemmBatchedEx, gemmBatchedEx, float, cublasOperation_t transa, \
    cublasOperation_t transb, I m, I n, I k, const void *alpha, const void *const a[], \
    cudaDataType typeA, I lda, const void *const b[], cudaDataType typeB, I ldb, \
    const void *beta, void *const c[], cudaDataType typeC, I ldc, I count, \
    cublasComputeType_t compute, cublasGemmAlgo_t algorithm) \
  X(cublasGemmStridedBatchedEx, gemmStridedEx, float, cublasOperation_t transa, \
    cublasOperation_t transb, I m, I n, I k, const void *alpha, const void *a, \
    cudaDataType typeA, I lda, long long strideA, const void *b, cudaDataType typeB, I ldb, \
    long long strideB, const void *beta, void *c, cudaDataType typeC, I ldc, long long strideC, \
    I count, cublasComputeType_t compute, cublasGemmAlgo_t algorithm)

#define WASTE_BLAS_HALF_EXTENSIONS(X, I) \
  WASTE_BLAS_GEMM(X, cublasHgemm, __half, I) \
  WASTE_BLAS_GEMM_BATCHES(X, cublasHgemm, __half, I)

/* These have no forms with 64-bit sizes. */
#define WASTE_BLAS_LIKE_LAPACK(X, P, T, I) \
  X(P##tpttr, tpttr, T, cublasFillMode_t uplo, I n, const T *ap, T *a, I lda) \
  X(P##trttp, trttp, T, cublasFillMode_t uplo, I n, const T *a, I lda, T *ap) \
  X(P##getrfBatched, getrfBatched, T, I n, T *const a[], I lda, int *pivots, int *infos, I count) \
  X(P##getrsBatched, getrsBatched, T, cublasOperation_t trans, I n, I nrhs, const T *const a[], \
    I lda, const int *pivots, T *const b[], I ldb, int *info, I count) \
  X(P##getriBatched, getriBatched, T, I n, const T *const a[], I lda, const int *pivots, \
    T *const c[], I ldc, int *infos, I count) \
  X(P##matinvBatched, matinvBatched, T, I n, const T *const a[], I lda, T *const c[], I ldc, \
    int *infos, I count) \
  X(P##geqrfBatched, geqrfBatched, T, I m, I n, T *const a[], I lda, T *const tau[], int *info, \
    I count) \
  X(P##gelsBatched, gelsBatched, T, cublasOperation_t trans, I m, I n, I nrhs, T *const a[], \
    I lda, T *const c[], I ldc, int *info, int *infos, I count)
/* clang-format on */

#endif
