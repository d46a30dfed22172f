/* The declarations from which tools/entry_points.py makes the runtime API's entry points. */
#ifndef WASTE_EXPORTED_H
#define WASTE_EXPORTED_H

#include "headers/cuda_gl_interop.h"
#include "headers/cuda_profiler_api.h"
#include "headers/cuda_runtime_api.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* What code compiled with CUDA's own headers calls. */
#undef cudaGetDeviceProperties
cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *Properties, int Device);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
