/* NVTX's notes on a program's own locks, which nothing reads. */
#ifndef NVTOOLSEXT_SYNC_V3
#define NVTOOLSEXT_SYNC_V3

#include "nvToolsExt.h"

#define NVTX_RESOURCE_CLASS_SYNC_OS 2
#define NVTX_RESOURCE_CLASS_SYNC_PTHREAD 3

typedef enum nvtxResourceSyncPosixThreadType_t {
  NVTX_RESOURCE_TYPE_SYNC_PTHREAD_MUTEX = 0x30001,
  NVTX_RESOURCE_TYPE_SYNC_PTHREAD_CONDITION,
  NVTX_RESOURCE_TYPE_SYNC_PTHREAD_RWLOCK,
  NVTX_RESOURCE_TYPE_SYNC_PTHREAD_BARRIER,
  NVTX_RESOURCE_TYPE_SYNC_PTHREAD_SPINLOCK,
  NVTX_RESOURCE_TYPE_SYNC_PTHREAD_ONCE
} nvtxResourceSyncPosixThreadType_t;

typedef enum nvtxResourceSyncLinuxType_t {
  NVTX_RESOURCE_TYPE_SYNC_LINUX_MUTEX = 0x20001,
  NVTX_RESOURCE_TYPE_SYNC_LINUX_FUTEX,
  NVTX_RESOURCE_TYPE_SYNC_LINUX_SEMAPHORE,
  NVTX_RESOURCE_TYPE_SYNC_LINUX_COMPLETION,
  NVTX_RESOURCE_TYPE_SYNC_LINUX_SPINLOCK,
  NVTX_RESOURCE_TYPE_SYNC_LINUX_SEQLOCK,
  NVTX_RESOURCE_TYPE_SYNC_LINUX_RCU
} nvtxResourceSyncLinuxType_t;

typedef struct nvtxSyncUser *nvtxSyncUser_t;
typedef struct nvtxSyncUserAttributes_v0 {
  uint16_t version, size;
  int32_t messageType;
  nvtxMessageValue_t message;
} nvtxSyncUserAttributes_v0, nvtxSyncUserAttributes_t;
#define NVTX_SYNCUSER_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxSyncUserAttributes_t))

/* clang-format off */
WASTE_NVTX(nvtxSyncUser_t, nvtxDomainSyncUserCreate, NULL, WASTE_DOMAIN,
           const nvtxSyncUserAttributes_t *attributes WASTE_UNUSED)
WASTE_NVTX_VOID(nvtxDomainSyncUserDestroy, 0, nvtxSyncUser_t lock WASTE_UNUSED)
WASTE_NVTX_VOID(nvtxDomainSyncUserAcquireStart, 0, nvtxSyncUser_t lock WASTE_UNUSED)
WASTE_NVTX_VOID(nvtxDomainSyncUserAcquireFailed, 0, nvtxSyncUser_t lock WASTE_UNUSED)
WASTE_NVTX_VOID(nvtxDomainSyncUserAcquireSuccess, 0, nvtxSyncUser_t lock WASTE_UNUSED)
WASTE_NVTX_VOID(nvtxDomainSyncUserReleasing, 0, nvtxSyncUser_t lock WASTE_UNUSED)
/* clang-format on */

#endif
