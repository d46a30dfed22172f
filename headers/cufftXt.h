/* cuFFT's extended API: plans by data type, callbacks, and plans for several GPUs. */
#ifndef _CUFFTXT_H_
#define _CUFFTXT_H_

#include "cudalibxt.h"
#include "cufft.h"

typedef enum cufftXtSubFormat_t {
  CUFFT_XT_FORMAT_INPUT,
  CUFFT_XT_FORMAT_OUTPUT,
  CUFFT_XT_FORMAT_INPLACE,
  CUFFT_XT_FORMAT_INPLACE_SHUFFLED,
  CUFFT_XT_FORMAT_1D_INPUT_SHUFFLED,
  CUFFT_XT_FORMAT_DISTRIBUTED_INPUT,
  CUFFT_XT_FORMAT_DISTRIBUTED_OUTPUT,
  CUFFT_FORMAT_UNDEFINED
} cufftXtSubFormat;

typedef enum cufftXtCopyType_t {
  CUFFT_COPY_HOST_TO_DEVICE,
  CUFFT_COPY_DEVICE_TO_HOST,
  CUFFT_COPY_DEVICE_TO_DEVICE,
  CUFFT_COPY_UNDEFINED
} cufftXtCopyType;

#define WASTE_CALLBACKS(letter, T)                                                                 \
  typedef T (*cufftCallbackLoad##letter)(void *data, size_t offset, void *info, void *shared);     \
  typedef void (*cufftCallbackStore##letter)(void *data, size_t offset, T element, void *info,     \
                                             void *shared);
WASTE_CALLBACKS(C, cufftComplex)
WASTE_CALLBACKS(Z, cufftDoubleComplex)
WASTE_CALLBACKS(R, cufftReal)
WASTE_CALLBACKS(D, cufftDoubleReal)
#undef WASTE_CALLBACKS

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
cufftResult cufftXtSetWorkArea(cufftHandle plan, void **areas);
cufftResult cufftXtMalloc(cufftHandle plan, cudaLibXtDesc **data, cufftXtSubFormat format);
cufftResult cufftXtFree(cudaLibXtDesc *data);
cufftResult cufftXtMemcpy(cufftHandle plan, void *to, void *from, cufftXtCopyType type);
cufftResult cufftXtExecDescriptor(cufftHandle plan, cudaLibXtDesc *input, cudaLibXtDesc *output,
                                  int direction);
cufftResult cufftXtExecDescriptorC2C(cufftHandle plan, cudaLibXtDesc *input, cudaLibXtDesc *output,
                                     int direction);
cufftResult cufftXtExecDescriptorZ2Z(cufftHandle plan, cudaLibXtDesc *input, cudaLibXtDesc *output,
                                     int direction);

cufftResult cufftXtClearCallback(cufftHandle plan, cufftXtCallbackType type);
cufftResult cufftXtSetCallback(cufftHandle plan, void **routines, cufftXtCallbackType type,
                               void **arguments);

/* Not one of cuFFT's; see waste/fft_callbacks.h. */
cufftResult cufftXtSetCallbackAndKernel(cufftHandle plan, void **routines, cufftXtCallbackType type,
                                        void **arguments, const void *kernel);

#pragma GCC visibility pop
#ifdef __cplusplus
}

#include "waste/fft_callbacks.h"
#endif

#endif
