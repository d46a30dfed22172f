/* cuBLASXt: level 3 of BLAS on matrices in host or device memory. Each call waits for its result.
 */
#ifndef CUBLAS_XT_H_
#define CUBLAS_XT_H_

#include "cublas_v2.h"

typedef struct cublasXtContext *cublasXtHandle_t;

typedef enum {
  CUBLASXT_PINNING_DISABLED = 0,
  CUBLASXT_PINNING_ENABLED = 1
} cublasXtPinnedMemMode_t;

/* Rows like those of waste/blas/routines.h. */
/* clang-format off */
#define WASTE_XT_TYPED(X, P, T) \
  WASTE_BLAS_GEMM(X, P##gemm, T, size_t) \
  WASTE_BLAS_SYMMETRIC(X, WASTE_V2, P, T, T, size_t, sy) \
  WASTE_BLAS_RKX(X, P##syrkx, syrkx, T, T, size_t) \
  WASTE_BLAS_V2_TRMM(X, P, T, size_t) \
  X(P##trsm, trsm, T, cublasSideMode_t side, cublasFillMode_t uplo, cublasOperation_t trans, \
    cublasDiagType_t diag, size_t m, size_t n, const T *alpha, const T *a, size_t lda, \
    T *b, size_t ldb)
#define WASTE_XT_COMPLEX(X, P, T, R) \
  WASTE_XT_TYPED(X, P, T) \
  WASTE_BLAS_SYMMETRIC(X, WASTE_V2, P, T, R, size_t, he) \
  WASTE_BLAS_RKX(X, P##herkx, herkx, T, R, size_t)
#define WASTE_XT_ROUTINES(X) \
  WASTE_XT_TYPED(X, cublasXtS, float) \
  WASTE_XT_TYPED(X, cublasXtD, double) \
  WASTE_XT_COMPLEX(X, cublasXtC, cuComplex, float) \
  WASTE_XT_COMPLEX(X, cublasXtZ, cuDoubleComplex, double)
/* clang-format on */

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

cublasStatus_t cublasXtCreate(cublasXtHandle_t *handle);
cublasStatus_t cublasXtDestroy(cublasXtHandle_t handle);
cublasStatus_t cublasXtDeviceSelect(cublasXtHandle_t handle, int count, int devices[]);
cublasStatus_t cublasXtSetBlockDim(cublasXtHandle_t handle, int size);
cublasStatus_t cublasXtGetBlockDim(cublasXtHandle_t handle, int *size);
cublasStatus_t cublasXtSetPinningMemMode(cublasXtHandle_t handle, cublasXtPinnedMemMode_t mode);
cublasStatus_t cublasXtGetPinningMemMode(cublasXtHandle_t handle, cublasXtPinnedMemMode_t *mode);

#define WASTE_DECLARE(name, implementation, T, ...)                                                \
  cublasStatus_t name(cublasXtHandle_t handle, __VA_ARGS__);
WASTE_XT_ROUTINES(WASTE_DECLARE)
#undef WASTE_DECLARE

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
