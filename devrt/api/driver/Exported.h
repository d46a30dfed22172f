/* The declarations from which tools/entry_points.py makes the driver API's entry points. */
#ifndef WASTE_DRIVER_EXPORTED_H
#define WASTE_DRIVER_EXPORTED_H

#include "headers/cuda.h"

/* The older forms whose parameters are not those of the form in cuda.h. */
CUresult older_cuGetProcAddress(const char *name, void **address, int version, cuuint64_t flags);
CUresult older_cuCtxCreate_v2(CUcontext *context, unsigned flags, CUdevice device);
CUresult older_cuCtxCreate_v3(CUcontext *context, CUexecAffinityParam *affinities, int count,
                              unsigned flags, CUdevice device);
CUresult older_cuMemAdvise(CUdeviceptr pointer, size_t count, CUmem_advise advice, CUdevice device);
CUresult older_cuMemPrefetchAsync(CUdeviceptr pointer, size_t count, CUdevice device,
                                  CUstream stream) WASTE_CU_PTSZ(cuMemPrefetchAsync);
CUresult older_cuStreamGetCaptureInfo_v2(CUstream stream, CUstreamCaptureStatus *status,
                                         cuuint64_t *id, CUgraph *graph,
                                         const CUgraphNode **dependencies, size_t *count)
    WASTE_CU_PTSZ(cuStreamGetCaptureInfo_v2);

#endif
