/* NCCL: collectives, sends and receives among devices, processes and machines. */
#ifndef NCCL_H_
#define NCCL_H_

#include <limits.h>

#include "cuda_bf16.h"
#include "cuda_fp16.h"
#include "cuda_runtime.h"
#ifdef __cplusplus
#include "cuda_fp8.h"
#endif

/* The last release before the API for kernels, which is missing. */
#define NCCL_MAJOR 2
#define NCCL_MINOR 27
#define NCCL_PATCH 7
#define NCCL_SUFFIX ""
#define NCCL_VERSION_CODE 22707
#define NCCL_VERSION(x, y, z) ((x) * ((x) <= 2 && (y) <= 8 ? 1000 : 10000) + (y) * 100 + (z))

#define NCCL_COMM_NULL NULL
#define NCCL_UNIQUE_ID_BYTES 128
#define NCCL_SPLIT_NOCOLOR (-1)
#define NCCL_CONFIG_UNDEF_INT INT_MIN
#define NCCL_CONFIG_UNDEF_PTR NULL
#define NCCL_WIN_DEFAULT 0
#define NCCL_WIN_COLL_SYMMETRIC 1
#define NCCL_CTA_POLICY_DEFAULT 0
#define NCCL_CTA_POLICY_EFFICIENCY 1

typedef struct ncclComm *ncclComm_t;
typedef struct ncclWindow *ncclWindow_t;

typedef struct {
  char internal[NCCL_UNIQUE_ID_BYTES];
} ncclUniqueId;

typedef enum {
  ncclSuccess,
  ncclUnhandledCudaError,
  ncclSystemError,
  ncclInternalError,
  ncclInvalidArgument,
  ncclInvalidUsage,
  ncclRemoteError,
  ncclInProgress,
  ncclNumResults
} ncclResult_t;

typedef enum {
  ncclSum,
  ncclProd,
  ncclMax,
  ncclMin,
  ncclAvg,
  ncclNumOps,
  ncclMaxRedOp = INT_MAX
} ncclRedOp_t;

typedef enum {
  ncclInt8,
  ncclUint8,
  ncclInt32,
  ncclUint32,
  ncclInt64,
  ncclUint64,
  ncclFloat16,
  ncclFloat32,
  ncclFloat64,
  ncclBfloat16,
  ncclFloat8e4m3,
  ncclFloat8e5m2,
  ncclNumTypes,
  ncclChar = ncclInt8,
  ncclInt = ncclInt32,
  ncclHalf = ncclFloat16,
  ncclFloat = ncclFloat32,
  ncclDouble = ncclFloat64
} ncclDataType_t;

typedef enum { ncclScalarDevice, ncclScalarHostImmediate } ncclScalarResidence_t;

/* Only `blocking` has an effect. */
typedef struct ncclConfig_v22700 {
  size_t size;
  unsigned magic, version;
  int blocking, cgaClusterSize, minCTAs, maxCTAs;
  const char *netName;
  int splitShare, trafficClass;
  const char *commName;
  int collnetEnable, CTAPolicy, shrinkShare, nvlsCTAs;
} ncclConfig_t;

/* The start of a later release's, whose other fields are all zeros here. */
typedef struct ncclCommProperties {
  size_t size;
  unsigned magic, version;
  int rank, nRanks, cudaDev, nvmlDev;
} ncclCommProperties_t;

#define NCCL_CONFIG_INITIALIZER                                                                    \
  {sizeof(ncclConfig_t),                                                                           \
   0xcafebeef,                                                                                     \
   NCCL_VERSION_CODE,                                                                              \
   INT_MIN,                                                                                        \
   INT_MIN,                                                                                        \
   INT_MIN,                                                                                        \
   INT_MIN,                                                                                        \
   NULL,                                                                                           \
   INT_MIN,                                                                                        \
   INT_MIN,                                                                                        \
   NULL,                                                                                           \
   INT_MIN,                                                                                        \
   INT_MIN,                                                                                        \
   INT_MIN,                                                                                        \
   INT_MIN}

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

ncclResult_t ncclGetVersion(int *version);
const char *ncclGetErrorString(ncclResult_t result);
const char *ncclGetLastError(ncclComm_t comm);

ncclResult_t ncclGetUniqueId(ncclUniqueId *id);
ncclResult_t ncclCommInitAll(ncclComm_t *comms, int count, const int *devices);
ncclResult_t ncclCommInitRank(ncclComm_t *comm, int ranks, ncclUniqueId id, int rank);
ncclResult_t ncclCommInitRankConfig(ncclComm_t *comm, int ranks, ncclUniqueId id, int rank,
                                    ncclConfig_t *config);
ncclResult_t ncclCommInitRankScalable(ncclComm_t *comm, int ranks, int rank, int idCount,
                                      ncclUniqueId *ids, ncclConfig_t *config);
ncclResult_t ncclCommSplit(ncclComm_t comm, int color, int key, ncclComm_t *part,
                           ncclConfig_t *config);
ncclResult_t ncclCommFinalize(ncclComm_t comm);
ncclResult_t ncclCommDestroy(ncclComm_t comm);
ncclResult_t ncclCommAbort(ncclComm_t comm);
ncclResult_t ncclCommGetAsyncError(ncclComm_t comm, ncclResult_t *error);
ncclResult_t ncclCommCount(ncclComm_t comm, int *count);
ncclResult_t ncclCommUserRank(ncclComm_t comm, int *rank);
ncclResult_t ncclCommCuDevice(ncclComm_t comm, int *device);
ncclResult_t ncclCommQueryProperties(ncclComm_t comm, ncclCommProperties_t *properties);

ncclResult_t ncclMemAlloc(void **memory, size_t size);
ncclResult_t ncclMemFree(void *memory);
ncclResult_t ncclCommRegister(ncclComm_t comm, void *buffer, size_t size, void **handle);
ncclResult_t ncclCommDeregister(ncclComm_t comm, void *handle);
ncclResult_t ncclCommWindowRegister(ncclComm_t comm, void *buffer, size_t size,
                                    ncclWindow_t *window, int flags);
ncclResult_t ncclCommWindowDeregister(ncclComm_t comm, ncclWindow_t window);

ncclResult_t ncclRedOpCreatePreMulSum(ncclRedOp_t *op, void *scalar, ncclDataType_t type,
                                      ncclScalarResidence_t residence, ncclComm_t comm);
ncclResult_t ncclRedOpDestroy(ncclRedOp_t op, ncclComm_t comm);

#define WASTE_NCCL_BUFFERS const void *sendbuff, void *recvbuff, size_t count, ncclDataType_t type
#define WASTE_NCCL_PLACE ncclComm_t comm, cudaStream_t stream
ncclResult_t ncclAllReduce(WASTE_NCCL_BUFFERS, ncclRedOp_t op, WASTE_NCCL_PLACE);
ncclResult_t ncclReduceScatter(WASTE_NCCL_BUFFERS, ncclRedOp_t op, WASTE_NCCL_PLACE);
ncclResult_t ncclReduce(WASTE_NCCL_BUFFERS, ncclRedOp_t op, int root, WASTE_NCCL_PLACE);
ncclResult_t ncclBroadcast(WASTE_NCCL_BUFFERS, int root, WASTE_NCCL_PLACE);
ncclResult_t ncclGather(WASTE_NCCL_BUFFERS, int root, WASTE_NCCL_PLACE);
ncclResult_t ncclScatter(WASTE_NCCL_BUFFERS, int root, WASTE_NCCL_PLACE);
ncclResult_t ncclAllGather(WASTE_NCCL_BUFFERS, WASTE_NCCL_PLACE);
ncclResult_t ncclAlltoAll(WASTE_NCCL_BUFFERS, WASTE_NCCL_PLACE);
ncclResult_t ncclBcast(void *buff, size_t count, ncclDataType_t type, int root, WASTE_NCCL_PLACE);
ncclResult_t ncclSend(const void *sendbuff, size_t count, ncclDataType_t type, int peer,
                      WASTE_NCCL_PLACE);
ncclResult_t ncclRecv(void *recvbuff, size_t count, ncclDataType_t type, int peer,
                      WASTE_NCCL_PLACE);
#undef WASTE_NCCL_BUFFERS
#undef WASTE_NCCL_PLACE

ncclResult_t ncclGroupStart(void);
ncclResult_t ncclGroupEnd(void);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
