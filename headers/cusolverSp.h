/* cuSOLVER's routines for sparse matrices in compressed rows. */
#ifndef CUSOLVERSP_H_
#define CUSOLVERSP_H_

#include "cublas_v2.h"
#include "cusolver_common.h"
#include "cusparse.h"

typedef struct cusolverSpContext *cusolverSpHandle_t;
typedef struct csrqrInfo *csrqrInfo_t;
typedef struct csrqrInfoHost *csrqrInfoHost_t;
typedef struct csrluInfoHost *csrluInfoHost_t;
typedef struct csrcholInfo *csrcholInfo_t;
typedef struct csrcholInfoHost *csrcholInfoHost_t;

/* Rows like those of cusolverDn.h. A routine whose name ends in Host takes the host's arrays. */
/* clang-format off */
#define WASTE_SP_PATTERN int count, cusparseMatDescr_t traits, const int *offsets, const int *columns
#define WASTE_SP_MATRIX(T) int count, cusparseMatDescr_t traits, const T *values, \
  const int *offsets, const int *columns
#define WASTE_SP_SYSTEM(T, R) int n, WASTE_SP_MATRIX(T), const T *b, R tolerance, int reorder, \
  T *x, int *singularity

#define WASTE_SP_SOLVERS(X, P, T, R) \
  X(P##csrlsvchol, SolveDefinite, T, WASTE_SP_SYSTEM(T, R)) \
  X(P##csrlsvcholHost, SolveDefinite, T, WASTE_SP_SYSTEM(T, R)) \
  X(P##csrlsvqr, SolveGeneral, T, WASTE_SP_SYSTEM(T, R)) \
  X(P##csrlsvqrHost, SolveGeneral, T, WASTE_SP_SYSTEM(T, R)) \
  X(P##csrlsvluHost, SolveGeneral, T, WASTE_SP_SYSTEM(T, R))

#define WASTE_SP_TYPED(X, P, T, Host) \
  X(P##csrcholBufferInfo##Host, workspace, T, int n, WASTE_SP_MATRIX(T), \
    csrcholInfo##Host##_t info, size_t *internalSize, size_t *workSize) \
  X(P##csrcholFactor##Host, factorCholesky, T, int n, WASTE_SP_MATRIX(T), \
    csrcholInfo##Host##_t info, void *work) \
  X(P##csrcholZeroPivot##Host, zeroPivot, T, csrcholInfo##Host##_t info, T tolerance, int *position) \
  X(P##csrcholSolve##Host, solveSquare, T, int n, const T *b, T *x, csrcholInfo##Host##_t info, \
    void *work) \
  X(P##csrqrBufferInfo##Host, workspace, T, int m, int n, WASTE_SP_MATRIX(T), \
    csrqrInfo##Host##_t info, size_t *internalSize, size_t *workSize) \
  X(P##csrqrSetup##Host, setUpQr, T, int m, int n, WASTE_SP_MATRIX(T), T shift, \
    csrqrInfo##Host##_t info) \
  X(P##csrqrFactor##Host, factorQr, T, int m, int n, int count, T *b, T *x, \
    csrqrInfo##Host##_t info, void *work) \
  X(P##csrqrZeroPivot##Host, zeroPivot, T, csrqrInfo##Host##_t info, T tolerance, int *position) \
  X(P##csrqrSolve##Host, solveFactored, T, int m, int n, T *b, T *x, csrqrInfo##Host##_t info, \
    void *work)

#define WASTE_SP_ON_EITHER_SIDE(X, Host) \
  WASTE_SP_TYPED(X, cusolverSpS, float, Host) \
  WASTE_SP_TYPED(X, cusolverSpD, double, Host) \
  X(cusolverSpXcsrcholAnalysis##Host, analyseSquare, float, int n, WASTE_SP_PATTERN, \
    csrcholInfo##Host##_t info) \
  X(cusolverSpXcsrqrAnalysis##Host, analyse, float, int m, int n, WASTE_SP_PATTERN, \
    csrqrInfo##Host##_t info)

#define WASTE_SP_LU(X, P, T) \
  X(P##csrluBufferInfoHost, workspace, T, int n, WASTE_SP_MATRIX(T), csrluInfoHost_t info, \
    size_t *internalSize, size_t *workSize) \
  X(P##csrluFactorHost, factorInSteps, T, int n, WASTE_SP_MATRIX(T), csrluInfoHost_t info, T threshold, \
    void *work) \
  X(P##csrluZeroPivotHost, zeroPivot, T, csrluInfoHost_t info, T tolerance, int *position) \
  X(P##csrluSolveHost, solveSquare, T, int n, const T *b, T *x, csrluInfoHost_t info, void *work) \
  X(P##csrluExtractHost, extractLu, T, int *p, int *q, cusparseMatDescr_t traitsL, T *valuesL, \
    int *offsetsL, int *columnsL, cusparseMatDescr_t traitsU, T *valuesU, int *offsetsU, \
    int *columnsU, csrluInfoHost_t info, void *work)

#define WASTE_SP_ROUTINES(X) \
  WASTE_SP_LU(X, cusolverSpS, float) \
  WASTE_SP_LU(X, cusolverSpD, double) \
  X(cusolverSpXcsrluAnalysisHost, analyseSquare, float, int n, WASTE_SP_PATTERN, \
    csrluInfoHost_t info) \
  X(cusolverSpXcsrluNnzHost, countLu, float, int *countL, int *countU, csrluInfoHost_t info) \
  WASTE_SP_ON_EITHER_SIDE(X, ) \
  WASTE_SP_ON_EITHER_SIDE(X, Host) \
  WASTE_SP_SOLVERS(X, cusolverSpS, float, float) \
  WASTE_SP_SOLVERS(X, cusolverSpD, double, double) \
  WASTE_SP_SOLVERS(X, cusolverSpC, cuComplex, float) \
  WASTE_SP_SOLVERS(X, cusolverSpZ, cuDoubleComplex, double) \
  X(cusolverSpXcsrissymHost, isSymmetric, float, int n, int count, cusparseMatDescr_t traits, \
    const int *offsets, const int *ends, const int *columns, int *result) \
  X(cusolverSpXcsrsymrcmHost, OrderForBandwidth, float, int n, WASTE_SP_PATTERN, int *order) \
  X(cusolverSpXcsrsymamdHost, OrderForFill, float, int n, WASTE_SP_PATTERN, int *order) \
  X(cusolverSpXcsrsymmdqHost, OrderForFill, float, int n, WASTE_SP_PATTERN, int *order) \
  X(cusolverSpXcsrmetisndHost, orderWithOptions, float, int n, WASTE_SP_PATTERN, \
    const int64_t *options, int *order) \
  X(cusolverSpXcsrperm_bufferSizeHost, workspace, float, int m, int n, WASTE_SP_PATTERN, \
    const int *rowOrder, const int *columnOrder, size_t *workSize) \
  X(cusolverSpXcsrpermHost, permute, float, int m, int n, int count, cusparseMatDescr_t traits, \
    int *offsets, int *columns, const int *rowOrder, const int *columnOrder, int *map, void *work)

#define WASTE_SP_INFOS(X) \
  X(CsrqrInfo, csrqrInfo_t) X(CsrqrInfoHost, csrqrInfoHost_t) X(CsrluInfoHost, csrluInfoHost_t) \
  X(CsrcholInfo, csrcholInfo_t) X(CsrcholInfoHost, csrcholInfoHost_t)
/* clang-format on */

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

cusolverStatus_t cusolverSpCreate(cusolverSpHandle_t *handle);
cusolverStatus_t cusolverSpDestroy(cusolverSpHandle_t handle);
cusolverStatus_t cusolverSpSetStream(cusolverSpHandle_t handle, cudaStream_t stream);
cusolverStatus_t cusolverSpGetStream(cusolverSpHandle_t handle, cudaStream_t *stream);

#define WASTE_DECLARE(Name, Info)                                                                  \
  cusolverStatus_t cusolverSpCreate##Name(Info *info);                                             \
  cusolverStatus_t cusolverSpDestroy##Name(Info info);
WASTE_SP_INFOS(WASTE_DECLARE)
#undef WASTE_DECLARE

#define WASTE_DECLARE(name, implementation, T, ...)                                                \
  cusolverStatus_t name(cusolverSpHandle_t handle, __VA_ARGS__);
WASTE_SP_ROUTINES(WASTE_DECLARE)
#undef WASTE_DECLARE

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
