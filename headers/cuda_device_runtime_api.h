/* The runtime API as kernels see it, which lets them launch kernels. It needs -rdc=true. */
#ifndef __CUDA_DEVICE_RUNTIME_API_H__
#define __CUDA_DEVICE_RUNTIME_API_H__

#include "cuda_runtime_api.h"

#define cudaStreamTailLaunch ((cudaStream_t)0x3)
#define cudaStreamFireAndForget ((cudaStream_t)0x4)

#ifdef __CUDACC__
#include "waste/inline.h"
#include "waste/primitives.h"

__WASTE_DEVICE void cudaTriggerProgrammaticLaunchCompletion() { __waste_launch_dependents(); }
__WASTE_DEVICE void cudaGridDependencySynchronize() { __waste_await_dependency(); }

#ifdef __CUDACC_RDC__
#include "waste/nested/device_forms.h"
#else
/* Templates may name these, as long as no kernel reaches them. */
__device__ void *cudaGetParameterBuffer(size_t alignment, size_t size);
__device__ cudaError_t cudaLaunchDevice(void *kernel, void *parameters, dim3 grid, dim3 block,
                                        unsigned sharedSize, cudaStream_t stream);
#endif

/* What CUB 1.x calls cudaDeviceSynchronize in a kernel. */
#define __cudaDeviceSynchronizeDeprecationAvoidance cudaDeviceSynchronize
#endif

#endif
