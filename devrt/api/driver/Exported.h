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
CUresult older_cuStreamGetCaptureInfo(CUstream stream, CUstreamCaptureStatus *status,
                                      cuuint64_t *id) WASTE_CU_PTSZ(cuStreamGetCaptureInfo);
CUresult older_cuStreamBeginCapture(CUstream stream) WASTE_CU_PTSZ(cuStreamBeginCapture);
CUresult older_cuStreamUpdateCaptureDependencies(CUstream stream, CUgraphNode *dependencies,
                                                 size_t count, unsigned flags)
    WASTE_CU_PTSZ(cuStreamUpdateCaptureDependencies);
CUresult older_cuMemcpyBatchAsync(CUdeviceptr *to, CUdeviceptr *from, size_t *sizes, size_t count,
                                  CUmemcpyAttributes *attributes, size_t *attributeStarts,
                                  size_t attributeCount, size_t *culprit, CUstream stream)
    WASTE_CU_PTSZ(cuMemcpyBatchAsync);
CUresult older_cuMemcpy3DBatchAsync(size_t count, CUDA_MEMCPY3D_BATCH_OP *copies, size_t *culprit,
                                    unsigned long long flags, CUstream stream)
    WASTE_CU_PTSZ(cuMemcpy3DBatchAsync);
CUresult older_cuGraphGetEdges(CUgraph graph, CUgraphNode *from, CUgraphNode *to, size_t *count);
CUresult older_cuGraphNodeGetDependencies(CUgraphNode node, CUgraphNode *nodes, size_t *count);
CUresult older_cuGraphNodeGetDependentNodes(CUgraphNode node, CUgraphNode *nodes, size_t *count);
CUresult older_cuGraphAddDependencies(CUgraph graph, const CUgraphNode *from, const CUgraphNode *to,
                                      size_t count);
CUresult older_cuGraphRemoveDependencies(CUgraph graph, const CUgraphNode *from,
                                         const CUgraphNode *to, size_t count);
CUresult older_cuGraphAddNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies,
                              size_t dependencyCount, CUgraphNodeParams *params);
CUresult older_cuGraphAddKernelNode(CUgraphNode *node, CUgraph graph,
                                    const CUgraphNode *dependencies, size_t dependencyCount,
                                    const void *params);
CUresult older_cuGraphKernelNodeGetParams(CUgraphNode node, void *params);
CUresult older_cuGraphKernelNodeSetParams(CUgraphNode node, const void *params);
CUresult older_cuGraphExecKernelNodeSetParams(CUgraphExec exec, CUgraphNode node,
                                              const void *params);
CUresult older_cuGraphInstantiate(CUgraphExec *exec, CUgraph graph, CUgraphNode *culprit, char *log,
                                  size_t logSize);
CUresult older_cuGraphExecUpdate(CUgraphExec exec, CUgraph graph, CUgraphNode *culprit,
                                 CUgraphExecUpdateResult *result);

#endif
