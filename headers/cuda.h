/* The driver API, with the names, values and layouts of CUDA 13. Many programs include this only
   for CUDA_VERSION, or out of habit, so it holds nothing but declarations. */
#ifndef __cuda_cuda_h__
#define __cuda_cuda_h__

#include "waste/runtime/device_types.h"

#include <stdint.h>
#include <stdlib.h>

#define CUDA_VERSION 13000
#define CUDAAPI
#define CUDA_CB

typedef uint32_t cuuint32_t;
typedef uint64_t cuuint64_t;

typedef int CUdevice;
__extension__ typedef unsigned long long CUdeviceptr, CUtexObject, CUsurfObject,
    CUmemGenericAllocationHandle;
typedef cuuint64_t CUgraphConditionalHandle;

typedef struct CUctx_st *CUcontext;
typedef struct CUgreenCtx_st *CUgreenCtx;
typedef struct CUdevResourceDesc_st *CUdevResourceDesc;
typedef struct CUmod_st *CUmodule;
typedef struct CUfunc_st *CUfunction;
typedef struct CUlib_st *CUlibrary;
typedef struct CUkern_st *CUkernel;
typedef struct CUlinkState_st *CUlinkState;
typedef struct CUarray_st *CUarray;
typedef struct CUmipmappedArray_st *CUmipmappedArray;
typedef struct CUtexref_st *CUtexref;
typedef struct CUsurfref_st *CUsurfref;
typedef struct CUstream_st *CUstream;
typedef struct CUevent_st *CUevent;
typedef struct CUmemPoolHandle_st *CUmemoryPool;
typedef struct CUgraph_st *CUgraph;
typedef struct CUgraphNode_st *CUgraphNode;
typedef struct CUgraphExec_st *CUgraphExec;
typedef struct CUgraphDeviceUpdatableNode_st *CUgraphDeviceNode;
typedef struct CUuserObject_st *CUuserObject;
typedef struct CUgraphicsResource_st *CUgraphicsResource;

typedef enum cudaError_enum {
#define WASTE_RESULT(name, value) name = value,
#include "waste/driver/results.def"
#undef WASTE_RESULT
  WASTE_CU_RESULT_LIMIT = 0x7fffffff
} CUresult;

/* Where stream 0 means the calling thread's own stream, calls go to entry points with a suffix. */
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define WASTE_CU_LABEL(symbol, suffix) __asm__(#symbol suffix)
#else
#define WASTE_CU_LABEL(symbol, suffix)
#endif
#define WASTE_CU_PTDS(name) WASTE_CU_LABEL(name, "_ptds")
#define WASTE_CU_PTSZ(name) WASTE_CU_LABEL(name, "_ptsz")

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Each of these needs those before it. */
/* clang-format off */
#include "waste/driver/device_types.h"
#include "waste/driver/memory_types.h"
#include "waste/driver/launch_types.h"
#include "waste/driver/texture_types.h"
#include "waste/driver/graph_types.h"
#include "waste/driver/versions.h"
#include "waste/driver/functions.h"
/* clang-format on */

/* cuCtxCreate gained a parameter in CUDA 13. A call may have either form. */
CUresult cuCtxCreate(CUcontext *context, CUctxCreateParams *params, unsigned flags,
                     CUdevice device) __asm__("cuCtxCreate_v4");
CUresult cuCtxCreate_v2(CUcontext *context, unsigned flags, CUdevice device);
#define WASTE_CU_FIFTH(first, second, third, fourth, fifth, ...) fifth
#define cuCtxCreate(...) WASTE_CU_FIFTH(__VA_ARGS__, cuCtxCreate_v4, cuCtxCreate_v2, 0)(__VA_ARGS__)

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
