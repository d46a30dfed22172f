/* cuFFT's extended API: plans by data type. Callbacks and plans for several GPUs are refused. */
#ifndef _CUFFTXT_H_
#define _CUFFTXT_H_

#include "cufft.h"

typedef enum cufftXtCallbackType_t {
  CUFFT_CB_LD_COMPLEX,
  CUFFT_CB_LD_COMPLEX_DOUBLE,
  CUFFT_CB_LD_REAL,
  CUFFT_CB_LD_REAL_DOUBLE,
  CUFFT_CB_ST_COMPLEX,
  CUFFT_CB_ST_COMPLEX_DOUBLE,
  CUFFT_CB_ST_REAL,
  CUFFT_CB_ST_REAL_DOUBLE,
  CUFFT_CB_UNDEFINED
} cufftXtCallbackType;

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

cufftResult cufftXtMakePlanMany(cufftHandle plan, int rank, long long *n, long long *inembed,
                                long long istride, long long idist, cudaDataType input_type,
                                long long *onembed, long long ostride, long long odist,
                                cudaDataType output_type, long long batch, size_t *work_size,
                                cudaDataType execution_type);
cufftResult cufftXtGetSizeMany(cufftHandle plan, int rank, long long *n, long long *inembed,
                               long long istride, long long idist, cudaDataType input_type,
                               long long *onembed, long long ostride, long long odist,
                               cudaDataType output_type, long long batch, size_t *work_size,
                               cudaDataType execution_type);
cufftResult cufftXtExec(cufftHandle plan, void *input, void *output, int direction);

cufftResult cufftXtSetGPUs(cufftHandle plan, int count, int *devices);
cufftResult cufftXtSetCallback(cufftHandle plan, void **routines, cufftXtCallbackType type,
                               void **arguments);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
