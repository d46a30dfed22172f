/* The types of cuBLAS, and its functions under the names that the library exports. */
#ifndef CUBLAS_API_H_
#define CUBLAS_API_H_

#include "cuComplex.h"
#include "cuda_bf16.h"
#include "cuda_fp16.h"
#include "driver_types.h"
#include "library_types.h"
#include "waste/blas/routines.h"

#include <stdint.h>

#define CUBLAS_VER_MAJOR 13
#define CUBLAS_VER_MINOR 0
#define CUBLAS_VER_PATCH 0
#define CUBLAS_VER_BUILD 0
#define CUBLAS_VERSION (CUBLAS_VER_MAJOR * 10000 + CUBLAS_VER_MINOR * 100 + CUBLAS_VER_PATCH)
#define CUBLASAPI
#define CUBLASWINAPI

typedef enum {
  CUBLAS_STATUS_SUCCESS = 0,
  CUBLAS_STATUS_NOT_INITIALIZED = 1,
  CUBLAS_STATUS_ALLOC_FAILED = 3,
  CUBLAS_STATUS_INVALID_VALUE = 7,
  CUBLAS_STATUS_ARCH_MISMATCH = 8,
  CUBLAS_STATUS_MAPPING_ERROR = 11,
  CUBLAS_STATUS_EXECUTION_FAILED = 13,
  CUBLAS_STATUS_INTERNAL_ERROR = 14,
  CUBLAS_STATUS_NOT_SUPPORTED = 15,
  CUBLAS_STATUS_LICENSE_ERROR = 16
} cublasStatus_t;

typedef enum {
  CUBLAS_FILL_MODE_LOWER = 0,
  CUBLAS_FILL_MODE_UPPER = 1,
  CUBLAS_FILL_MODE_FULL = 2
} cublasFillMode_t;

typedef enum { CUBLAS_DIAG_NON_UNIT = 0, CUBLAS_DIAG_UNIT = 1 } cublasDiagType_t;

typedef enum { CUBLAS_SIDE_LEFT = 0, CUBLAS_SIDE_RIGHT = 1 } cublasSideMode_t;

typedef enum {
  CUBLAS_OP_N = 0,
  CUBLAS_OP_T = 1,
  CUBLAS_OP_C = 2,
  CUBLAS_OP_HERMITAN = 2,
  CUBLAS_OP_CONJG = 3
} cublasOperation_t;

typedef enum { CUBLAS_POINTER_MODE_HOST = 0, CUBLAS_POINTER_MODE_DEVICE = 1 } cublasPointerMode_t;

typedef enum { CUBLAS_ATOMICS_NOT_ALLOWED = 0, CUBLAS_ATOMICS_ALLOWED = 1 } cublasAtomicsMode_t;

typedef enum {
  CUBLAS_GEMM_DFALT = -1,
  CUBLAS_GEMM_DEFAULT = -1,
  CUBLAS_GEMM_ALGO0 = 0,
  CUBLAS_GEMM_ALGO1 = 1,
  CUBLAS_GEMM_ALGO2 = 2,
  CUBLAS_GEMM_ALGO3 = 3,
  CUBLAS_GEMM_ALGO4 = 4,
  CUBLAS_GEMM_ALGO5 = 5,
  CUBLAS_GEMM_ALGO6 = 6,
  CUBLAS_GEMM_ALGO7 = 7,
  CUBLAS_GEMM_ALGO8 = 8,
  CUBLAS_GEMM_ALGO9 = 9,
  CUBLAS_GEMM_ALGO10 = 10,
  CUBLAS_GEMM_ALGO11 = 11,
  CUBLAS_GEMM_ALGO12 = 12,
  CUBLAS_GEMM_ALGO13 = 13,
  CUBLAS_GEMM_ALGO14 = 14,
  CUBLAS_GEMM_ALGO15 = 15,
  CUBLAS_GEMM_ALGO16 = 16,
  CUBLAS_GEMM_ALGO17 = 17,
  CUBLAS_GEMM_ALGO18 = 18,
  CUBLAS_GEMM_ALGO19 = 19,
  CUBLAS_GEMM_ALGO20 = 20,
  CUBLAS_GEMM_ALGO21 = 21,
  CUBLAS_GEMM_ALGO22 = 22,
  CUBLAS_GEMM_ALGO23 = 23,
  CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99,
  CUBLAS_GEMM_DFALT_TENSOR_OP = 99,
  CUBLAS_GEMM_ALGO0_TENSOR_OP = 100,
  CUBLAS_GEMM_ALGO1_TENSOR_OP = 101,
  CUBLAS_GEMM_ALGO2_TENSOR_OP = 102,
  CUBLAS_GEMM_ALGO3_TENSOR_OP = 103,
  CUBLAS_GEMM_ALGO4_TENSOR_OP = 104,
  CUBLAS_GEMM_ALGO5_TENSOR_OP = 105,
  CUBLAS_GEMM_ALGO6_TENSOR_OP = 106,
  CUBLAS_GEMM_ALGO7_TENSOR_OP = 107,
  CUBLAS_GEMM_ALGO8_TENSOR_OP = 108,
  CUBLAS_GEMM_ALGO9_TENSOR_OP = 109,
  CUBLAS_GEMM_ALGO10_TENSOR_OP = 110,
  CUBLAS_GEMM_ALGO11_TENSOR_OP = 111,
  CUBLAS_GEMM_ALGO12_TENSOR_OP = 112,
  CUBLAS_GEMM_ALGO13_TENSOR_OP = 113,
  CUBLAS_GEMM_ALGO14_TENSOR_OP = 114,
  CUBLAS_GEMM_ALGO15_TENSOR_OP = 115,
  CUBLAS_GEMM_AUTOTUNE = 999
} cublasGemmAlgo_t;

typedef enum {
  CUBLAS_DEFAULT_MATH = 0,
  CUBLAS_TENSOR_OP_MATH = 1,
  CUBLAS_PEDANTIC_MATH = 2,
  CUBLAS_TF32_TENSOR_OP_MATH = 3,
  CUBLAS_FP32_EMULATED_BF16X9_MATH = 4,
  CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION = 16
} cublasMath_t;

typedef enum {
  CUBLAS_COMPUTE_16F = 64,
  CUBLAS_COMPUTE_16F_PEDANTIC = 65,
  CUBLAS_COMPUTE_32F = 68,
  CUBLAS_COMPUTE_32F_PEDANTIC = 69,
  CUBLAS_COMPUTE_64F = 70,
  CUBLAS_COMPUTE_64F_PEDANTIC = 71,
  CUBLAS_COMPUTE_32I = 72,
  CUBLAS_COMPUTE_32I_PEDANTIC = 73,
  CUBLAS_COMPUTE_32F_FAST_16F = 74,
  CUBLAS_COMPUTE_32F_FAST_16BF = 75,
  CUBLAS_COMPUTE_32F_FAST_TF32 = 77,
  CUBLAS_COMPUTE_32F_EMULATED_16BFX9 = 78
} cublasComputeType_t;

typedef cudaDataType cublasDataType_t;
typedef struct cublasContext *cublasHandle_t;

/* clang-format off */
#define WASTE_BLAS_HANDLE_FUNCTIONS(X) \
  X(cublasCreate, cublasHandle_t *handle) \
  X(cublasDestroy, cublasHandle_t handle) \
  X(cublasSetStream, cublasHandle_t handle, cudaStream_t stream) \
  X(cublasGetStream, cublasHandle_t handle, cudaStream_t *stream) \
  X(cublasSetPointerMode, cublasHandle_t handle, cublasPointerMode_t mode) \
  X(cublasGetPointerMode, cublasHandle_t handle, cublasPointerMode_t *mode) \
  X(cublasSetWorkspace, cublasHandle_t handle, void *workspace, size_t size) \
  X(cublasGetVersion, cublasHandle_t handle, int *version)
/* clang-format on */

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

#define WASTE_DECLARE(name, ...) cublasStatus_t name##_v2(__VA_ARGS__);
WASTE_BLAS_HANDLE_FUNCTIONS(WASTE_DECLARE)
#undef WASTE_DECLARE

cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode);
cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t *mode);
cublasStatus_t cublasSetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t mode);
cublasStatus_t cublasGetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t *mode);
cublasStatus_t cublasSetSmCountTarget(cublasHandle_t handle, int count);
cublasStatus_t cublasGetSmCountTarget(cublasHandle_t handle, int *count);
cublasStatus_t cublasGetProperty(libraryPropertyType part, int *value);
cublasStatus_t cublasLoggerConfigure(int isOn, int toStdout, int toStderr, const char *path);
size_t cublasGetCudartVersion(void);
const char *cublasGetStatusName(cublasStatus_t status);
const char *cublasGetStatusString(cublasStatus_t status);

#define WASTE_DECLARE(name)                                                                        \
  cublasStatus_t name##Vector(int n, int elementSize, const void *from, int incFrom, void *to,     \
                              int incTo);                                                          \
  cublasStatus_t name##VectorAsync(int n, int elementSize, const void *from, int incFrom,          \
                                   void *to, int incTo, cudaStream_t stream);                      \
  cublasStatus_t name##Matrix(int rows, int columns, int elementSize, const void *from,            \
                              int ldFrom, void *to, int ldTo);                                     \
  cublasStatus_t name##MatrixAsync(int rows, int columns, int elementSize, const void *from,       \
                                   int ldFrom, void *to, int ldTo, cudaStream_t stream);
WASTE_DECLARE(cublasSet)
WASTE_DECLARE(cublasGet)
#undef WASTE_DECLARE

/* The routines whose names get a version. */
#define WASTE_BLAS_VERSIONED(X, WITH_RESULT, I)                                                    \
  WASTE_BLAS_PROCEDURES(X, WASTE_V2, I)                                                            \
  WASTE_BLAS_EACH_TYPE(WASTE_BLAS_V2_TRMM, X, I)                                                   \
  WASTE_BLAS_FUNCTIONS(WITH_RESULT, I)

#define WASTE_PLAIN(name, implementation, T, ...)                                                  \
  cublasStatus_t name(cublasHandle_t handle, __VA_ARGS__);
#define WASTE_PLAIN_64(name, ...) WASTE_PLAIN(name##_64, __VA_ARGS__)
#define WASTE_SECOND(name, ...) WASTE_PLAIN(name##_v2, __VA_ARGS__)
#define WASTE_SECOND_64(name, ...) WASTE_PLAIN(name##_v2_64, __VA_ARGS__)
#define WASTE_RESULT(name, implementation, T, Result, ...)                                         \
  WASTE_SECOND(name, , T, __VA_ARGS__, Result *result)
#define WASTE_RESULT_64(name, implementation, T, Result, ...)                                      \
  WASTE_SECOND_64(name, , T, __VA_ARGS__, Result *result)
/* clang-format off */
WASTE_BLAS_VERSIONED(WASTE_SECOND, WASTE_RESULT, int)
WASTE_BLAS_VERSIONED(WASTE_SECOND_64, WASTE_RESULT_64, int64_t)
WASTE_BLAS_EXTENSIONS(WASTE_PLAIN, int)
WASTE_BLAS_EXTENSIONS(WASTE_PLAIN_64, int64_t)
WASTE_BLAS_EACH_TYPE(WASTE_BLAS_LIKE_LAPACK, WASTE_PLAIN, int)
#ifdef __cplusplus
WASTE_BLAS_HALF_EXTENSIONS(WASTE_PLAIN, int)
WASTE_BLAS_HALF_EXTENSIONS(WASTE_PLAIN_64, int64_t)
#endif
/* clang-format on */
#undef WASTE_PLAIN
#undef WASTE_PLAIN_64
#undef WASTE_SECOND
#undef WASTE_SECOND_64
#undef WASTE_RESULT
#undef WASTE_RESULT_64

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
