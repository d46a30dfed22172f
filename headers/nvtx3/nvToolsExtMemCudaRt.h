/* What nvToolsExtMem.h can say of CUDA's memory. */
#ifndef NVTX_MEM_CUDART_CONTENTS_V1
#define NVTX_MEM_CUDART_CONTENTS_V1

#include "../cuda.h"
#include "../cuda_runtime.h"
#include "nvToolsExtMem.h"

#define NVTX_MEM_TYPE_CUDA_ARRAY 17
#define NVTX_MEM_TYPE_CU_ARRAY 18
#define NVTX_MEM_CUDA_PEER_ALL_DEVICES (-1)

typedef struct nvtxMemCudaArrayRangeDesc_v1 {
  uint16_t extCompatID, structSize;
  uint32_t reserved0;
  cudaArray_t src;
  size_t offset[3], extent[3];
} nvtxMemCudaArrayRangeDesc_v1, nvtxMemCudaArrayRangeDesc_t;

typedef struct nvtxMemCuArrayRangeDesc_v1 {
  uint16_t extCompatID, structSize;
  uint32_t reserved0;
  CUarray src;
  size_t offset[3], extent[3];
} nvtxMemCuArrayRangeDesc_v1, nvtxMemCuArrayRangeDesc_t;

typedef struct nvtxMemMarkInitializedBatch_v1 {
  uint16_t extCompatID, structSize;
  uint32_t regionType;
  size_t regionDescCount, regionDescElementSize;
  const void *regionDescElements;
} nvtxMemMarkInitializedBatch_v1, nvtxMemMarkInitializedBatch_t;

/* clang-format off */
WASTE_NVTX(nvtxMemPermissionsHandle_t, nvtxMemCudaGetProcessWidePermissions, NULL, WASTE_DOMAIN)
WASTE_NVTX(nvtxMemPermissionsHandle_t, nvtxMemCudaGetDeviceWidePermissions, NULL, WASTE_DOMAIN,
           int device WASTE_UNUSED)
WASTE_NVTX_VOID(nvtxMemCudaSetPeerAccess, 0, WASTE_DOMAIN,
           nvtxMemPermissionsHandle_t rights WASTE_UNUSED, int peer WASTE_UNUSED,
           uint32_t flags WASTE_UNUSED)
WASTE_NVTX_VOID(nvtxMemCudaMarkInitialized, 0, WASTE_DOMAIN, cudaStream_t stream WASTE_UNUSED,
           uint8_t isPerThread WASTE_UNUSED,
           const nvtxMemMarkInitializedBatch_t *batch WASTE_UNUSED)
/* clang-format on */

#endif
