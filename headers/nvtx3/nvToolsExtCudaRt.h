/* Names for the objects of the runtime API, which nothing reads. */
#ifndef NVTOOLSEXT_CUDART_V3
#define NVTOOLSEXT_CUDART_V3

#include "../driver_types.h"
#include "nvToolsExt.h"

WASTE_IGNORED_NAME(nvtxNameCudaDevice, int)
WASTE_IGNORED_NAME(nvtxNameCudaStream, cudaStream_t)
WASTE_IGNORED_NAME(nvtxNameCudaEvent, cudaEvent_t)

#define nvtxNameCudaDevice nvtxNameCudaDeviceA
#define nvtxNameCudaStream nvtxNameCudaStreamA
#define nvtxNameCudaEvent nvtxNameCudaEventA

#endif
