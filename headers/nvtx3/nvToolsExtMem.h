/* NVTX's notes on a program's own allocators. They act as they do with no tool attached. */
#ifndef NVTX_MEM_CONTENTS_V1
#define NVTX_MEM_CONTENTS_V1

#include "nvToolsExt.h"

#define NVTX_EXT_MODULEID_MEM 1
#define NVTX_EXT_COMPATID_MEM 0x102
#define NVTX_MEM_HEAP_USAGE_UNKNOWN 0
#define NVTX_MEM_TYPE_UNKNOWN 0
#define NVTX_MEM_HEAP_USAGE_TYPE_SUB_ALLOCATOR 1
#define NVTX_MEM_HEAP_USAGE_TYPE_LAYOUT 2
#define NVTX_MEM_TYPE_VIRTUAL_ADDRESS 1
#define NVTX_MEM_PERMISSIONS_CREATE_FLAGS_NONE 0
#define NVTX_MEM_PERMISSIONS_CREATE_FLAGS_EXCLUDE_GLOBAL_READ 0x1
#define NVTX_MEM_PERMISSIONS_CREATE_FLAGS_EXCLUDE_GLOBAL_WRITE 0x2
#define NVTX_MEM_PERMISSIONS_CREATE_FLAGS_EXCLUDE_GLOBAL_ATOMIC 0x4
#define NVTX_MEM_REGION_REF_TYPE_UNKNOWN 0
#define NVTX_MEM_REGION_REF_TYPE_POINTER 1
#define NVTX_MEM_REGION_REF_TYPE_HANDLE 2
#define NVTX_MEM_PERMISSIONS_REGION_FLAGS_NONE 0
#define NVTX_MEM_PERMISSIONS_REGION_FLAGS_READ 0x1
#define NVTX_MEM_PERMISSIONS_REGION_FLAGS_WRITE 0x2
#define NVTX_MEM_PERMISSIONS_REGION_FLAGS_ATOMIC 0x4
#define NVTX_MEM_PERMISSIONS_REGION_FLAGS_RESET 0x8
#define NVTX_MEM_PERMISSIONS_BIND_FLAGS_NONE 0
#define NVTX_MEM_PERMISSIONS_BIND_FLAGS_STRICT_WRITE 0x2
#define NVTX_MEM_PERMISSIONS_BIND_FLAGS_STRICT_READ 0x1
#define NVTX_MEM_PERMISSIONS_BIND_FLAGS_STRICT_ATOMIC 0x4
#define NVTX_MEM_PERMISSIONS_BIND_SCOPE_UNKNOWN 0
#define NVTX_MEM_PERMISSIONS_BIND_SCOPE_CPU_THREAD 1
#define NVTX_MEM_PERMISSIONS_BIND_SCOPE_CUDA_STREAM 2

typedef struct nvtxMemHeap_v1 nvtxMemHeap_t, *nvtxMemHeapHandle_t;
typedef struct nvtxMemRegion_v1 nvtxMemRegion_t, *nvtxMemRegionHandle_t;
typedef struct nvtxMemPermissions_v1 nvtxMemPermissions_t, *nvtxMemPermissionsHandle_t;
#define NVTX_MEM_HEAP_HANDLE_PROCESS_WIDE ((nvtxMemHeapHandle_t)0)
#define NVTX_MEM_HEAP_HANDLE_NO_TOOL ((nvtxMemHeapHandle_t)(intptr_t)-1)
#define NVTX_MEM_REGION_HANDLE_NO_TOOL ((nvtxMemRegionHandle_t)(intptr_t)-1)
#define NVTX_MEM_PERMISSIONS_HANDLE_PROCESS_WIDE ((nvtxMemPermissionsHandle_t)0)
#define NVTX_MEM_PERMISSIONS_HANDLE_NO_TOOL ((nvtxMemPermissionsHandle_t)(intptr_t)-1)

typedef union nvtxMemRegionRef_t {
  const void *pointer;
  nvtxMemRegionHandle_t handle;
} nvtxMemRegionRef_t;

typedef struct nvtxMemVirtualRangeDesc_v1 {
  size_t size;
  const void *ptr;
} nvtxMemVirtualRangeDesc_v1, nvtxMemVirtualRangeDesc_t;

typedef struct nvtxMemHeapDesc_v1 {
  uint16_t extCompatID, structSize;
  uint32_t reserved0, usage, type;
  size_t typeSpecificDescSize;
  const void *typeSpecificDesc;
  uint32_t category, messageType;
  nvtxMessageValue_t message;
} nvtxMemHeapDesc_v1, nvtxMemHeapDesc_t;

typedef struct nvtxMemRegionsRegisterBatch_v1 {
  uint16_t extCompatID, structSize;
  uint32_t regionType;
  nvtxMemHeapHandle_t heap;
  size_t regionCount, regionDescElementSize;
  const void *regionDescElements;
  nvtxMemRegionHandle_t *regionHandleElementsOut;
} nvtxMemRegionsRegisterBatch_v1, nvtxMemRegionsRegisterBatch_t;

typedef struct nvtxMemRegionsResizeBatch_v1 {
  uint16_t extCompatID, structSize;
  uint32_t regionType;
  size_t regionDescCount, regionDescElementSize;
  const void *regionDescElements;
} nvtxMemRegionsResizeBatch_v1, nvtxMemRegionsResizeBatch_t;

typedef struct nvtxMemRegionsUnregisterBatch_v1 {
  uint16_t extCompatID, structSize;
  uint32_t refType;
  size_t refCount, refElementSize;
  const nvtxMemRegionRef_t *refElements;
} nvtxMemRegionsUnregisterBatch_v1, nvtxMemRegionsUnregisterBatch_t;

typedef struct nvtxMemRegionNameDesc_v1 {
  uint32_t regionRefType, nameType;
  nvtxMemRegionRef_t region;
  nvtxMessageValue_t name;
  uint32_t category, reserved0;
} nvtxMemRegionNameDesc_v1, nvtxMemRegionNameDesc_t;

typedef struct nvtxMemRegionsNameBatch_v1 {
  uint16_t extCompatID, structSize;
  uint32_t reserved0;
  size_t regionCount, regionElementSize;
  const nvtxMemRegionNameDesc_t *regionElements;
  size_t reserved1;
} nvtxMemRegionsNameBatch_v1, nvtxMemRegionsNameBatch_t;

typedef struct nvtxMemPermissionsAssignRegionDesc_v1 {
  uint32_t flags, regionRefType;
  nvtxMemRegionRef_t region;
} nvtxMemPermissionsAssignRegionDesc_v1, nvtxMemPermissionsAssignRegionDesc_t;

typedef struct nvtxMemPermissionsAssignBatch_v1 {
  uint16_t extCompatID, structSize;
  uint32_t reserved0;
  nvtxMemPermissionsHandle_t permissions;
  size_t regionCount, regionElementSize;
  const nvtxMemPermissionsAssignRegionDesc_t *regionElements;
  size_t reserved1;
} nvtxMemPermissionsAssignBatch_v1, nvtxMemPermissionsAssignBatch_t;

/* clang-format off */
WASTE_NVTX(nvtxMemHeapHandle_t, nvtxMemHeapRegister, NULL, WASTE_DOMAIN,
           const nvtxMemHeapDesc_t *heap WASTE_UNUSED)
WASTE_NVTX_VOID(nvtxMemHeapUnregister, 0, WASTE_DOMAIN, nvtxMemHeapHandle_t heap WASTE_UNUSED)
WASTE_NVTX_VOID(nvtxMemHeapReset, 0, WASTE_DOMAIN, nvtxMemHeapHandle_t heap WASTE_UNUSED)
WASTE_NVTX_VOID(nvtxMemRegionsRegister, 0, WASTE_DOMAIN,
           const nvtxMemRegionsRegisterBatch_t *batch WASTE_UNUSED)
WASTE_NVTX_VOID(nvtxMemRegionsResize, 0, WASTE_DOMAIN,
           const nvtxMemRegionsResizeBatch_t *batch WASTE_UNUSED)
WASTE_NVTX_VOID(nvtxMemRegionsUnregister, 0, WASTE_DOMAIN,
           const nvtxMemRegionsUnregisterBatch_t *batch WASTE_UNUSED)
WASTE_NVTX_VOID(nvtxMemRegionsName, 0, WASTE_DOMAIN,
           const nvtxMemRegionsNameBatch_t *batch WASTE_UNUSED)
WASTE_NVTX_VOID(nvtxMemPermissionsAssign, 0, WASTE_DOMAIN,
           const nvtxMemPermissionsAssignBatch_t *batch WASTE_UNUSED)
WASTE_NVTX(nvtxMemPermissionsHandle_t, nvtxMemPermissionsCreate, NULL, WASTE_DOMAIN,
           int32_t flags WASTE_UNUSED)
WASTE_NVTX_VOID(nvtxMemPermissionsDestroy, 0, WASTE_DOMAIN,
           nvtxMemPermissionsHandle_t rights WASTE_UNUSED)
WASTE_NVTX_VOID(nvtxMemPermissionsReset, 0, WASTE_DOMAIN,
           nvtxMemPermissionsHandle_t rights WASTE_UNUSED)
WASTE_NVTX_VOID(nvtxMemPermissionsBind, 0, WASTE_DOMAIN,
           nvtxMemPermissionsHandle_t rights WASTE_UNUSED, uint32_t scope WASTE_UNUSED,
           uint32_t flags WASTE_UNUSED)
WASTE_NVTX_VOID(nvtxMemPermissionsUnbind, 0, WASTE_DOMAIN, uint32_t scope WASTE_UNUSED)
/* clang-format on */

#endif
