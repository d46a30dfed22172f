/* cuBLAS, with the short names that programs use for the functions of its second version. */
#ifndef CUBLAS_V2_H_
#define CUBLAS_V2_H_

#ifdef CUBLAS_H_
#error "cublas.h and cublas_v2.h give the same names different meanings; include only one"
#endif

#include "cublas_api.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

#define WASTE_ALIAS(name, ...) extern __typeof__(name##_v2) name __asm__(#name "_v2");
#define WASTE_ALIAS_64(name, ...) extern __typeof__(name##_v2_64) name##_64 __asm__(#name "_v2_64");
WASTE_BLAS_HANDLE_FUNCTIONS(WASTE_ALIAS)
WASTE_BLAS_VERSIONED(WASTE_ALIAS, WASTE_ALIAS, int)
WASTE_BLAS_VERSIONED(WASTE_ALIAS_64, WASTE_ALIAS_64, int64_t)
#undef WASTE_ALIAS
#undef WASTE_ALIAS_64

#pragma GCC visibility pop
#ifdef __cplusplus
}

/* Before CUDA 11, a data type named the arithmetic. The library takes either. */
extern "C++" {
inline cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t transa,
                                   cublasOperation_t transb, int m, int n, int k, const void *alpha,
                                   const void *a, cudaDataType typeA, int lda, const void *b,
                                   cudaDataType typeB, int ldb, const void *beta, void *c,
                                   cudaDataType typeC, int ldc, cudaDataType compute,
                                   cublasGemmAlgo_t algorithm) {
  return cublasGemmEx(handle, transa, transb, m, n, k, alpha, a, typeA, lda, b, typeB, ldb, beta, c,
                      typeC, ldc, cublasComputeType_t(compute), algorithm);
}

inline cublasStatus_t cublasGemmBatchedEx(cublasHandle_t handle, cublasOperation_t transa,
                                          cublasOperation_t transb, int m, int n, int k,
                                          const void *alpha, const void *const a[],
                                          cudaDataType typeA, int lda, const void *const b[],
                                          cudaDataType typeB, int ldb, const void *beta,
                                          void *const c[], cudaDataType typeC, int ldc, int count,
                                          cudaDataType compute, cublasGemmAlgo_t algorithm) {
  return cublasGemmBatchedEx(handle, transa, transb, m, n, k, alpha, a, typeA, lda, b, typeB, ldb,
                             beta, c, typeC, ldc, count, cublasComputeType_t(compute), algorithm);
}

inline cublasStatus_t cublasGemmStridedBatchedEx(
    cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m, int n, int k,
    const void *alpha, const void *a, cudaDataType typeA, int lda, long long strideA, const void *b,
    cudaDataType typeB, int ldb, long long strideB, const void *beta, void *c, cudaDataType typeC,
    int ldc, long long strideC, int count, cudaDataType compute, cublasGemmAlgo_t algorithm) {
  return cublasGemmStridedBatchedEx(handle, transa, transb, m, n, k, alpha, a, typeA, lda, strideA,
                                    b, typeB, ldb, strideB, beta, c, typeC, ldc, strideC, count,
                                    cublasComputeType_t(compute), algorithm);
}
}
#endif

#endif
