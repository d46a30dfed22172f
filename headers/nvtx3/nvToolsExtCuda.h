/* Names for the objects of the driver API, which nothing reads. */
#ifndef NVTOOLSEXT_CUDA_V3
#define NVTOOLSEXT_CUDA_V3

#include "../cuda.h"
#include "nvToolsExt.h"

WASTE_IGNORED_NAME(nvtxNameCuDevice, CUdevice)
WASTE_IGNORED_NAME(nvtxNameCuContext, struct CUctx_st *)
WASTE_IGNORED_NAME(nvtxNameCuStream, CUstream)
WASTE_IGNORED_NAME(nvtxNameCuEvent, CUevent)

#define nvtxNameCuDevice nvtxNameCuDeviceA
#define nvtxNameCuContext nvtxNameCuContextA
#define nvtxNameCuStream nvtxNameCuStreamA
#define nvtxNameCuEvent nvtxNameCuEventA

#endif
