/* cuSOLVER's routines for dense matrices. */
#ifndef CUSOLVERDN_H_
#define CUSOLVERDN_H_

#include "cublas_v2.h"
#include "cusolver_common.h"

#include <stdio.h>

typedef struct cusolverDnContext *cusolverDnHandle_t;
typedef struct cusolverDnParams *cusolverDnParams_t;
typedef struct syevjInfo *syevjInfo_t;
typedef struct gesvdjInfo *gesvdjInfo_t;

typedef enum {
  CUSOLVERDN_GETRF = 0,
  CUSOLVERDN_POTRF = 1,
  CUSOLVERDN_SYEVBATCHED = 2
} cusolverDnFunction_t;

/* Rows of X(name, implementation, element type, parameters...). This header declares the routines
   from them, and the library defines them from the same ones. P is the prefix for the element type
   T, and R is its real type. `workspace` implements each function that says how large one is. */
/* clang-format off */
#define WASTE_SOLVER_SQUARE(T) cublasFillMode_t uplo, int n, T *a, int lda
#define WASTE_SOLVER_WORK(T) T *work, int workSize, int *info
#define WASTE_SOLVER_PAIR(T, R) cusolverEigType_t problem, cusolverEigMode_t job, \
  WASTE_SOLVER_SQUARE(T), T *b, int ldb, R *w
#define WASTE_SOLVER_SVD(T, R) int m, int n, T *a, int lda, R *s, T *u, int ldu, T *v, int ldv
#define WASTE_SOLVER_RANGE(T) cusolverEigMode_t job, cusolverEigRange_t range, WASTE_SOLVER_SQUARE(T)
#define WASTE_SOLVER_BOUNDS(R) R above, R upTo, int first, int last, int *found
#define WASTE_SOLVER_GESVDA(T, U, R) cusolverEigMode_t job, int rank, int m, int n, const T *a, \
  int lda, long long strideA, R *s, long long strideS, U *u, int ldu, long long strideU, U *v, \
  int ldv, long long strideV

/* `sy` and `orth` are the parts of names that differ between real and complex types. */
#define WASTE_SOLVER_TYPED(X, P, sy, orth, T, R) \
  X(P##potrf_bufferSize, workspace, T, WASTE_SOLVER_SQUARE(T), int *size) \
  X(P##potrf, potrf, T, WASTE_SOLVER_SQUARE(T), WASTE_SOLVER_WORK(T)) \
  X(P##potri_bufferSize, workspace, T, WASTE_SOLVER_SQUARE(T), int *size) \
  X(P##potri, potri, T, WASTE_SOLVER_SQUARE(T), WASTE_SOLVER_WORK(T)) \
  X(P##potrs, potrs, T, cublasFillMode_t uplo, int n, int nrhs, const T *a, int lda, \
    T *b, int ldb, int *info) \
  X(P##potrfBatched, potrfBatched, T, cublasFillMode_t uplo, int n, T *a[], int lda, int *infos, \
    int count) \
  X(P##potrsBatched, potrsBatched, T, cublasFillMode_t uplo, int n, int nrhs, T *a[], int lda, \
    T *b[], int ldb, int *info, int count) \
  X(P##sytrf_bufferSize, workspace, T, int n, T *a, int lda, int *size) \
  X(P##sytrf, sytrf, T, WASTE_SOLVER_SQUARE(T), int *pivots, WASTE_SOLVER_WORK(T)) \
  X(P##getrf_bufferSize, workspace, T, int m, int n, T *a, int lda, int *size) \
  X(P##getrf, getrf, T, int m, int n, T *a, int lda, T *work, int *pivots, int *info) \
  X(P##getrs, getrs, T, cublasOperation_t trans, int n, int nrhs, const T *a, int lda, \
    const int *pivots, T *b, int ldb, int *info) \
  X(P##geqrf_bufferSize, workspace, T, int m, int n, T *a, int lda, int *size) \
  X(P##geqrf, geqrf, T, int m, int n, T *a, int lda, T *tau, WASTE_SOLVER_WORK(T)) \
  X(P##orth##gqr_bufferSize, workspace, T, int m, int n, int k, const T *a, int lda, \
    const T *tau, int *size) \
  X(P##orth##gqr, orgqr, T, int m, int n, int k, T *a, int lda, const T *tau, \
    WASTE_SOLVER_WORK(T)) \
  X(P##orth##mqr_bufferSize, workspace, T, cublasSideMode_t side, cublasOperation_t trans, \
    int m, int n, int k, const T *a, int lda, const T *tau, const T *c, int ldc, int *size) \
  X(P##orth##mqr, ormqr, T, cublasSideMode_t side, cublasOperation_t trans, int m, int n, int k, \
    const T *a, int lda, const T *tau, T *c, int ldc, WASTE_SOLVER_WORK(T)) \
  X(P##lauum_bufferSize, workspace, T, WASTE_SOLVER_SQUARE(T), int *size) \
  X(P##lauum, lauum, T, WASTE_SOLVER_SQUARE(T), WASTE_SOLVER_WORK(T)) \
  X(P##gebrd_bufferSize, workspace, T, int m, int n, int *size) \
  X(P##gebrd, gebrd, T, int m, int n, T *a, int lda, R *d, R *e, T *tauQ, T *tauP, \
    WASTE_SOLVER_WORK(T)) \
  X(P##orth##gbr_bufferSize, workspace, T, cublasSideMode_t side, int m, int n, int k, \
    const T *a, int lda, const T *tau, int *size) \
  X(P##orth##gbr, orgbr, T, cublasSideMode_t side, int m, int n, int k, T *a, int lda, \
    const T *tau, WASTE_SOLVER_WORK(T)) \
  X(P##sy##trd_bufferSize, workspace, T, WASTE_SOLVER_SQUARE(const T), const R *d, const R *e, \
    const T *tau, int *size) \
  X(P##sy##trd, sytrd, T, WASTE_SOLVER_SQUARE(T), R *d, R *e, T *tau, WASTE_SOLVER_WORK(T)) \
  X(P##orth##gtr_bufferSize, workspace, T, WASTE_SOLVER_SQUARE(const T), const T *tau, int *size) \
  X(P##orth##gtr, orgtr, T, WASTE_SOLVER_SQUARE(T), const T *tau, WASTE_SOLVER_WORK(T)) \
  X(P##orth##mtr_bufferSize, workspace, T, cublasSideMode_t side, cublasFillMode_t uplo, \
    cublasOperation_t trans, int m, int n, const T *a, int lda, const T *tau, const T *c, int ldc, \
    int *size) \
  X(P##orth##mtr, ormtr, T, cublasSideMode_t side, cublasFillMode_t uplo, cublasOperation_t trans, \
    int m, int n, T *a, int lda, T *tau, T *c, int ldc, WASTE_SOLVER_WORK(T)) \
  X(P##gesvdaStridedBatched_bufferSize, workspace, T, WASTE_SOLVER_GESVDA(T, const T, const R), \
    int *size, int count) \
  X(P##gesvdaStridedBatched, gesvda, T, WASTE_SOLVER_GESVDA(T, T, R), WASTE_SOLVER_WORK(T), \
    double *residuals, int count) \
  X(P##sy##evdx_bufferSize, selectionWorkspace, T, WASTE_SOLVER_RANGE(const T), \
    WASTE_SOLVER_BOUNDS(R), const R *w, int *size) \
  X(P##sy##evdx, syevdx, T, WASTE_SOLVER_RANGE(T), WASTE_SOLVER_BOUNDS(R), R *w, \
    WASTE_SOLVER_WORK(T)) \
  X(P##sy##gvdx_bufferSize, selectionWorkspace, T, cusolverEigType_t problem, \
    WASTE_SOLVER_RANGE(const T), const T *b, int ldb, WASTE_SOLVER_BOUNDS(R), const R *w, \
    int *size) \
  X(P##sy##gvdx, sygvdx, T, cusolverEigType_t problem, WASTE_SOLVER_RANGE(T), T *b, int ldb, \
    WASTE_SOLVER_BOUNDS(R), R *w, WASTE_SOLVER_WORK(T)) \
  X(P##gesvd_bufferSize, workspace, T, int m, int n, int *size) \
  X(P##gesvd, gesvd, T, signed char jobU, signed char jobVT, WASTE_SOLVER_SVD(T, R), \
    T *work, int workSize, R *realWork, int *info) \
  X(P##gesvdj_bufferSize, workspace, T, cusolverEigMode_t job, int isEconomic, \
    WASTE_SOLVER_SVD(const T, const R), int *size, gesvdjInfo_t settings) \
  X(P##gesvdj, gesvdj, T, cusolverEigMode_t job, int isEconomic, WASTE_SOLVER_SVD(T, R), \
    WASTE_SOLVER_WORK(T), gesvdjInfo_t settings) \
  X(P##gesvdjBatched_bufferSize, workspace, T, cusolverEigMode_t job, \
    WASTE_SOLVER_SVD(const T, const R), int *size, gesvdjInfo_t settings, int count) \
  X(P##gesvdjBatched, gesvdjBatched, T, cusolverEigMode_t job, WASTE_SOLVER_SVD(T, R), \
    WASTE_SOLVER_WORK(T), gesvdjInfo_t settings, int count) \
  X(P##sy##evd_bufferSize, workspace, T, cusolverEigMode_t job, WASTE_SOLVER_SQUARE(const T), \
    const R *w, int *size) \
  X(P##sy##evd, syevd, T, cusolverEigMode_t job, WASTE_SOLVER_SQUARE(T), R *w, \
    WASTE_SOLVER_WORK(T)) \
  X(P##sy##evj_bufferSize, workspace, T, cusolverEigMode_t job, WASTE_SOLVER_SQUARE(const T), \
    const R *w, int *size, syevjInfo_t settings) \
  X(P##sy##evj, syevj, T, cusolverEigMode_t job, WASTE_SOLVER_SQUARE(T), R *w, \
    WASTE_SOLVER_WORK(T), syevjInfo_t settings) \
  X(P##sy##evjBatched_bufferSize, workspace, T, cusolverEigMode_t job, \
    WASTE_SOLVER_SQUARE(const T), const R *w, int *size, syevjInfo_t settings, int count) \
  X(P##sy##evjBatched, syevjBatched, T, cusolverEigMode_t job, WASTE_SOLVER_SQUARE(T), R *w, \
    WASTE_SOLVER_WORK(T), syevjInfo_t settings, int count) \
  X(P##sy##gvd_bufferSize, workspace, T, WASTE_SOLVER_PAIR(const T, const R), int *size) \
  X(P##sy##gvd, sygvd, T, WASTE_SOLVER_PAIR(T, R), WASTE_SOLVER_WORK(T)) \
  X(P##sy##gvj_bufferSize, workspace, T, WASTE_SOLVER_PAIR(const T, const R), int *size, \
    syevjInfo_t settings) \
  X(P##sy##gvj, sygvj, T, WASTE_SOLVER_PAIR(T, R), WASTE_SOLVER_WORK(T), syevjInfo_t settings)

/* The second letter of P names a lower precision, in which a GPU may begin. */
#define WASTE_SOLVER_SIDES(T) T *b, int ldb, T *x, int ldx, void *work
#define WASTE_SOLVER_REFINED(X, P, T) \
  X(cusolverDn##P##gesv_bufferSize, workspace, T, int n, int nrhs, T *a, int lda, int *pivots, \
    WASTE_SOLVER_SIDES(T), size_t *size) \
  X(cusolverDn##P##gesv, gesv, T, int n, int nrhs, T *a, int lda, int *pivots, \
    WASTE_SOLVER_SIDES(T), size_t size, int *iterations, int *info) \
  X(cusolverDn##P##gels_bufferSize, workspace, T, int m, int n, int nrhs, T *a, int lda, \
    WASTE_SOLVER_SIDES(T), size_t *size) \
  X(cusolverDn##P##gels, gels, T, int m, int n, int nrhs, T *a, int lda, WASTE_SOLVER_SIDES(T), \
    size_t size, int *iterations, int *info)
#define WASTE_SOLVER_REFINED_REAL(ROW, P, T) WASTE_SOLVER_REFINED(ROW, P##S, T) \
  WASTE_SOLVER_REFINED(ROW, P##H, T) WASTE_SOLVER_REFINED(ROW, P##B, T) \
  WASTE_SOLVER_REFINED(ROW, P##X, T)
#define WASTE_SOLVER_REFINED_COMPLEX(X, P, T) WASTE_SOLVER_REFINED(X, P##C, T) \
  WASTE_SOLVER_REFINED(X, P##K, T) WASTE_SOLVER_REFINED(X, P##E, T) WASTE_SOLVER_REFINED(X, P##Y, T)

/* These take their types as arguments, so the row's is a placeholder. */
#define WASTE_SOLVER_MATRIX(name, Memory) cudaDataType name##Type, Memory *name, int64_t name##Ld
#define WASTE_SOLVER_SIZES cudaDataType compute, size_t *deviceSize, size_t *hostSize
#define WASTE_SOLVER_BUFFERS cudaDataType compute, void *deviceWork, size_t deviceSize, \
  void *hostWork, size_t hostSize, int *info
#define WASTE_SOLVER_UNTYPED_PAIR(X, name, PARAMETERS) \
  X(cusolverDnX##name##_bufferSize, workspace, float, cusolverDnParams_t settings, \
    PARAMETERS(const void), WASTE_SOLVER_SIZES) \
  X(cusolverDnX##name, name##Untyped, float, cusolverDnParams_t settings, PARAMETERS(void), \
    WASTE_SOLVER_BUFFERS)
#define WASTE_SOLVER_XPOTRF(Memory) cublasFillMode_t uplo, int64_t n, WASTE_SOLVER_MATRIX(a, Memory)
#define WASTE_SOLVER_XGEQRF(Memory) int64_t m, int64_t n, WASTE_SOLVER_MATRIX(a, Memory), \
  cudaDataType tauType, Memory *tau
#define WASTE_SOLVER_XSYEVD(Memory) cusolverEigMode_t job, WASTE_SOLVER_XPOTRF(Memory), \
  cudaDataType wType, Memory *w
#define WASTE_SOLVER_XGESVD(Memory) signed char jobU, signed char jobVT, int64_t m, int64_t n, \
  WASTE_SOLVER_MATRIX(a, Memory), cudaDataType sType, Memory *s, WASTE_SOLVER_MATRIX(u, Memory), \
  WASTE_SOLVER_MATRIX(vt, Memory)
#define WASTE_SOLVER_XSYEVDX(Memory) cusolverEigMode_t job, cusolverEigRange_t range, \
  WASTE_SOLVER_XPOTRF(Memory), void *above, void *upTo, int64_t first, int64_t last, \
  int64_t *found, cudaDataType wType, Memory *w
#define WASTE_SOLVER_XGEEV(Memory) cusolverEigMode_t leftJob, cusolverEigMode_t rightJob, \
  int64_t n, WASTE_SOLVER_MATRIX(a, Memory), cudaDataType wType, Memory *w, \
  WASTE_SOLVER_MATRIX(left, Memory), WASTE_SOLVER_MATRIX(right, Memory)
#define WASTE_SOLVER_XGESVDP(Memory) cusolverDnParams_t settings, cusolverEigMode_t job, \
  int isEconomic, int64_t m, int64_t n, WASTE_SOLVER_MATRIX(a, Memory), cudaDataType sType, \
  Memory *s, WASTE_SOLVER_MATRIX(u, Memory), WASTE_SOLVER_MATRIX(v, Memory)
#define WASTE_SOLVER_XTRTRI cublasFillMode_t uplo, cublasDiagType_t diag, int64_t n, \
  WASTE_SOLVER_MATRIX(a, void)
#define WASTE_SOLVER_XSYTRS cublasFillMode_t uplo, int64_t n, int64_t nrhs, \
  WASTE_SOLVER_MATRIX(a, const void), const int64_t *pivots, WASTE_SOLVER_MATRIX(b, void)

#define WASTE_SOLVER_ROUTINES(X) \
  WASTE_SOLVER_TYPED(X, cusolverDnS, sy, or, float, float) \
  WASTE_SOLVER_TYPED(X, cusolverDnD, sy, or, double, double) \
  WASTE_SOLVER_TYPED(X, cusolverDnC, he, un, cuComplex, float) \
  WASTE_SOLVER_TYPED(X, cusolverDnZ, he, un, cuDoubleComplex, double) \
  WASTE_SOLVER_REFINED_REAL(X, S, float) \
  WASTE_SOLVER_REFINED_REAL(X, D, double) \
  WASTE_SOLVER_REFINED(X, DD, double) \
  WASTE_SOLVER_REFINED_COMPLEX(X, C, cuComplex) \
  WASTE_SOLVER_REFINED_COMPLEX(X, Z, cuDoubleComplex) \
  WASTE_SOLVER_REFINED(X, ZZ, cuDoubleComplex) \
  WASTE_SOLVER_UNTYPED_PAIR(X, syevdx, WASTE_SOLVER_XSYEVDX) \
  WASTE_SOLVER_UNTYPED_PAIR(X, geev, WASTE_SOLVER_XGEEV) \
  WASTE_SOLVER_UNTYPED_PAIR(X, potrf, WASTE_SOLVER_XPOTRF) \
  WASTE_SOLVER_UNTYPED_PAIR(X, geqrf, WASTE_SOLVER_XGEQRF) \
  WASTE_SOLVER_UNTYPED_PAIR(X, syevd, WASTE_SOLVER_XSYEVD) \
  WASTE_SOLVER_UNTYPED_PAIR(X, gesvd, WASTE_SOLVER_XGESVD) \
  X(cusolverDnXsyevBatched_bufferSize, workspace, float, cusolverDnParams_t settings, \
    WASTE_SOLVER_XSYEVD(const void), WASTE_SOLVER_SIZES, int64_t count) \
  X(cusolverDnXsyevBatched, syevBatchedUntyped, float, cusolverDnParams_t settings, \
    WASTE_SOLVER_XSYEVD(void), WASTE_SOLVER_BUFFERS, int64_t count) \
  X(cusolverDnXgesvdp_bufferSize, workspace, float, WASTE_SOLVER_XGESVDP(const void), \
    WASTE_SOLVER_SIZES) \
  X(cusolverDnXgesvdp, gesvdpUntyped, float, WASTE_SOLVER_XGESVDP(void), WASTE_SOLVER_BUFFERS, \
    double *perturbation) \
  X(cusolverDnXtrtri_bufferSize, workspace, float, WASTE_SOLVER_XTRTRI, size_t *deviceSize, \
    size_t *hostSize) \
  X(cusolverDnXtrtri, trtriUntyped, float, WASTE_SOLVER_XTRTRI, void *deviceWork, \
    size_t deviceSize, void *hostWork, size_t hostSize, int *info) \
  X(cusolverDnXpotrs, potrsUntyped, float, cusolverDnParams_t settings, cublasFillMode_t uplo, \
    int64_t n, int64_t nrhs, WASTE_SOLVER_MATRIX(a, const void), WASTE_SOLVER_MATRIX(b, void), \
    int *info) \
  X(cusolverDnXgetrf_bufferSize, workspace, float, cusolverDnParams_t settings, int64_t m, \
    int64_t n, WASTE_SOLVER_MATRIX(a, const void), WASTE_SOLVER_SIZES) \
  X(cusolverDnXgetrf, getrfUntyped, float, cusolverDnParams_t settings, int64_t m, int64_t n, \
    WASTE_SOLVER_MATRIX(a, void), int64_t *pivots, WASTE_SOLVER_BUFFERS) \
  X(cusolverDnXsytrs_bufferSize, workspace, float, WASTE_SOLVER_XSYTRS, size_t *deviceSize, \
    size_t *hostSize) \
  X(cusolverDnXsytrs, sytrsUntyped, float, WASTE_SOLVER_XSYTRS, void *deviceWork, \
    size_t deviceSize, void *hostWork, size_t hostSize, int *info) \
  X(cusolverDnXgetrs, getrsUntyped, float, cusolverDnParams_t settings, cublasOperation_t trans, \
    int64_t n, int64_t nrhs, WASTE_SOLVER_MATRIX(a, const void), const int64_t *pivots, \
    WASTE_SOLVER_MATRIX(b, void), int *info)
/* clang-format on */

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

cusolverStatus_t cusolverDnCreate(cusolverDnHandle_t *handle);
cusolverStatus_t cusolverDnDestroy(cusolverDnHandle_t handle);
cusolverStatus_t cusolverDnSetStream(cusolverDnHandle_t handle, cudaStream_t stream);
cusolverStatus_t cusolverDnGetStream(cusolverDnHandle_t handle, cudaStream_t *stream);
cusolverStatus_t cusolverDnCreateParams(cusolverDnParams_t *settings);
cusolverStatus_t cusolverDnDestroyParams(cusolverDnParams_t settings);
cusolverStatus_t cusolverDnSetAdvOptions(cusolverDnParams_t settings, cusolverDnFunction_t function,
                                         cusolverAlgMode_t algorithm);
cusolverStatus_t cusolverDnSetDeterministicMode(cusolverDnHandle_t handle,
                                                cusolverDeterministicMode_t mode);
cusolverStatus_t cusolverDnGetDeterministicMode(cusolverDnHandle_t handle,
                                                cusolverDeterministicMode_t *mode);

#define WASTE_DECLARE(Name, name)                                                                  \
  cusolverStatus_t cusolverDnCreate##Name##Info(name##Info_t *settings);                           \
  cusolverStatus_t cusolverDnDestroy##Name##Info(name##Info_t settings);                           \
  cusolverStatus_t cusolverDnX##name##SetTolerance(name##Info_t settings, double tolerance);       \
  cusolverStatus_t cusolverDnX##name##SetMaxSweeps(name##Info_t settings, int sweeps);             \
  cusolverStatus_t cusolverDnX##name##SetSortEig(name##Info_t settings, int sorts);                \
  cusolverStatus_t cusolverDnX##name##GetResidual(cusolverDnHandle_t handle,                       \
                                                  name##Info_t settings, double *residual);        \
  cusolverStatus_t cusolverDnX##name##GetSweeps(cusolverDnHandle_t handle, name##Info_t settings,  \
                                                int *sweeps);
WASTE_DECLARE(Syevj, syevj)
WASTE_DECLARE(Gesvdj, gesvdj)
#undef WASTE_DECLARE

#define WASTE_DECLARE(name, implementation, T, ...)                                                \
  cusolverStatus_t name(cusolverDnHandle_t handle, __VA_ARGS__);
WASTE_SOLVER_ROUTINES(WASTE_DECLARE)
#undef WASTE_DECLARE

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
