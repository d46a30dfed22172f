/* The legacy API of cuBLAS, which has no handles. cublasGetError tells whether a routine failed. */
#ifndef CUBLAS_H_
#define CUBLAS_H_

#ifdef CUBLAS_V2_H_
#error "cublas.h and cublas_v2.h give the same names different meanings; include only one"
#endif

#include "cublas_api.h"
#include "cuda_runtime.h"

typedef cublasStatus_t cublasStatus;

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

cublasStatus cublasInit(void);
cublasStatus cublasShutdown(void);
cublasStatus cublasGetError(void);
cublasStatus cublasGetVersion(int *version);
cublasStatus cublasAlloc(int count, int elementSize, void **memory);
cublasStatus cublasFree(void *memory);
cublasStatus cublasSetKernelStream(cudaStream_t stream);

#define WASTE_BLAS_LEGACY(X, WITH_RESULT)                                                          \
  WASTE_BLAS_PROCEDURES(X, WASTE_V1, int)                                                          \
  WASTE_BLAS_EACH_TYPE(WASTE_BLAS_V1_TRMM, X, int)                                                 \
  WASTE_BLAS_FUNCTIONS(WITH_RESULT, int)

#define WASTE_PROCEDURE(name, implementation, T, ...) void name(__VA_ARGS__);
#define WASTE_FUNCTION(name, implementation, T, Result, ...) Result name(__VA_ARGS__);
WASTE_BLAS_LEGACY(WASTE_PROCEDURE, WASTE_FUNCTION)
#undef WASTE_PROCEDURE
#undef WASTE_FUNCTION

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
