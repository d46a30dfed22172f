/* The stand-alone occupancy calculator, which needs no device and no library.

   Each resource of a multiprocessor allows some number of blocks, and the least of them counts. */
#ifndef __cuda_occupancy_h__
#define __cuda_occupancy_h__

#include <limits.h>
#include <stddef.h>
#include <string.h>

#ifdef __CUDACC__
#define WASTE_OCC __host__ __device__ __inline__
#else
#define WASTE_OCC __inline__
#endif

typedef enum cudaOccError_enum {
  CUDA_OCC_SUCCESS,
  CUDA_OCC_ERROR_INVALID_INPUT,
  CUDA_OCC_ERROR_UNKNOWN_DEVICE
} cudaOccError;

typedef enum cudaOccPartitionedGCConfig_enum {
  PARTITIONED_GC_OFF,
  PARTITIONED_GC_ON,
  PARTITIONED_GC_ON_STRICT
} cudaOccPartitionedGCConfig;

typedef enum cudaOccFuncShmemConfig_enum {
  FUNC_SHMEM_LIMIT_DEFAULT,
  FUNC_SHMEM_LIMIT_OPTIN
} cudaOccFuncShmemConfig;

typedef enum cudaOccCacheConfig_enum {
  CACHE_PREFER_NONE,
  CACHE_PREFER_SHARED,
  CACHE_PREFER_L1,
  CACHE_PREFER_EQUAL
} cudaOccCacheConfig;

typedef enum cudaOccCarveoutConfig_enum {
  SHAREDMEM_CARVEOUT_DEFAULT = -1,
  SHAREDMEM_CARVEOUT_MAX_L1 = 0,
  SHAREDMEM_CARVEOUT_HALF = 50,
  SHAREDMEM_CARVEOUT_MAX_SHARED = 100
} cudaOccCarveoutConfig;

typedef enum cudaOccLimitingFactor_enum {
  OCC_LIMIT_WARPS = 1,
  OCC_LIMIT_REGISTERS = 2,
  OCC_LIMIT_SHARED_MEMORY = 4,
  OCC_LIMIT_BLOCKS = 8,
  OCC_LIMIT_BARRIERS = 16,
  OCC_LIMIT_VIRTUAL_RESOURCES = 32
} cudaOccLimitingFactor;

typedef struct cudaOccDeviceProp {
  int computeMajor, computeMinor, maxThreadsPerBlock, maxThreadsPerMultiprocessor, regsPerBlock,
      regsPerMultiprocessor, warpSize;
  size_t sharedMemPerBlock, sharedMemPerMultiprocessor;
  int numSms;
  size_t sharedMemPerBlockOptin, reservedSharedMemPerBlock;
#ifdef __cplusplus
  WASTE_OCC cudaOccDeviceProp() { memset(static_cast<void *>(this), 0, sizeof *this); }
  template <class TProperties> WASTE_OCC cudaOccDeviceProp(const TProperties &card) {
    computeMajor = card.major, computeMinor = card.minor, numSms = card.multiProcessorCount;
    warpSize = card.warpSize, maxThreadsPerBlock = card.maxThreadsPerBlock;
    maxThreadsPerMultiprocessor = card.maxThreadsPerMultiProcessor;
    regsPerBlock = card.regsPerBlock, regsPerMultiprocessor = card.regsPerMultiprocessor;
    sharedMemPerBlock = card.sharedMemPerBlock;
    sharedMemPerBlockOptin = card.sharedMemPerBlockOptin;
    sharedMemPerMultiprocessor = card.sharedMemPerMultiprocessor;
    reservedSharedMemPerBlock = card.reservedSharedMemPerBlock;
  }
#endif
} cudaOccDeviceProp;

typedef struct cudaOccFuncAttributes {
  int maxThreadsPerBlock, numRegs;
  size_t sharedSizeBytes;
  cudaOccPartitionedGCConfig partitionedGCConfig;
  cudaOccFuncShmemConfig shmemLimitConfig;
  size_t maxDynamicSharedSizeBytes;
  int numBlockBarriers, virtualResourceCount;
#ifdef __cplusplus
  WASTE_OCC cudaOccFuncAttributes() { memset(static_cast<void *>(this), 0, sizeof *this); }
  template <class TAttributes> WASTE_OCC cudaOccFuncAttributes(const TAttributes &kernel) {
    *this = cudaOccFuncAttributes();
    maxThreadsPerBlock = kernel.maxThreadsPerBlock, numRegs = kernel.numRegs, numBlockBarriers = 1;
    sharedSizeBytes = kernel.sharedSizeBytes, shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
    maxDynamicSharedSizeBytes = kernel.maxDynamicSharedSizeBytes;
  }
#endif
} cudaOccFuncAttributes;

typedef struct cudaOccDeviceState {
  cudaOccCacheConfig cacheConfig;
  int carveoutConfig;
#ifdef __cplusplus
  WASTE_OCC cudaOccDeviceState() : cacheConfig(), carveoutConfig(SHAREDMEM_CARVEOUT_DEFAULT) {}
#endif
} cudaOccDeviceState;

typedef struct cudaOccResult {
  int activeBlocksPerMultiprocessor;
  unsigned limitingFactors;
  int blockLimitRegs, blockLimitSharedMem, blockLimitWarps, blockLimitBlocks, blockLimitBarriers,
      blockLimitVirtual, allocatedRegistersPerBlock;
  size_t allocatedSharedMemPerBlock;
  cudaOccPartitionedGCConfig partitionedGCConfig;
} cudaOccResult;

#include "waste/occupancy_limits.h"

static WASTE_OCC cudaOccError cudaOccMaxActiveBlocksPerMultiprocessor(
    cudaOccResult *result, const cudaOccDeviceProp *card, const cudaOccFuncAttributes *kernel,
    const cudaOccDeviceState *state, int blockSize, size_t dynamicShared) {
  const cudaOccError problem = __wasteOccCheck(card, kernel, state, result && blockSize > 0);
  if (problem)
    return problem;
  result->partitionedGCConfig =
      __wasteOccHasHalves(card) ? kernel->partitionedGCConfig : PARTITIONED_GC_OFF;
  __wasteOccLimitByRegisters(result, card, kernel, blockSize);
  __wasteOccLimitByWarps(result, card, blockSize);
  __wasteOccLimitByShared(result, card, kernel, state, dynamicShared);
  __wasteOccLimitBySlots(result, card, kernel);
  __wasteOccConclude(result);
  return CUDA_OCC_SUCCESS;
}

static WASTE_OCC cudaOccError cudaOccAvailableDynamicSMemPerBlock(
    size_t *bytes, const cudaOccDeviceProp *card, const cudaOccFuncAttributes *kernel,
    const cudaOccDeviceState *state, int blocks, int blockSize) {
  cudaOccResult bare;
  size_t share, most;
  const cudaOccError problem =
      cudaOccMaxActiveBlocksPerMultiprocessor(&bare, card, kernel, state, blockSize, 0);
  if (problem)
    return problem;
  if (!bytes || blocks <= 0 || blocks > bare.activeBlocksPerMultiprocessor)
    return CUDA_OCC_ERROR_INVALID_INPUT;
  /* A single block gets a larger carveout if it needs one. */
  most = __wasteOccMostShared(card, kernel,
                              kernel->sharedSizeBytes + kernel->maxDynamicSharedSizeBytes);
  share = __wasteOccCarveout(card, state, 1) / (size_t)blocks;
  share = blocks == 1 || share > most ? most : share;
  share = share - share % __wasteOccSharedUnit(card) - kernel->sharedSizeBytes;
  *bytes = share < kernel->maxDynamicSharedSizeBytes ? share : kernel->maxDynamicSharedSizeBytes;
  return CUDA_OCC_SUCCESS;
}

/* Tries the largest size, then each smaller whole number of warps. `bytes` may name `size`. */
#define WASTE_OCC_SEARCH(bytes)                                                                    \
  int size, mostThreads = 0;                                                                       \
  cudaOccResult tried;                                                                             \
  const cudaOccError problem = __wasteOccCheck(card, kernel, state, gridSize && blockSize);        \
  if (problem)                                                                                     \
    return problem;                                                                                \
  *gridSize = *blockSize = 0;                                                                      \
  for (size = __wasteOccMin(card->maxThreadsPerBlock, kernel->maxThreadsPerBlock); size > 0;       \
       size = (size - 1) / card->warpSize * card->warpSize) {                                      \
    cudaOccMaxActiveBlocksPerMultiprocessor(&tried, card, kernel, state, size, bytes);             \
    if (tried.activeBlocksPerMultiprocessor * size > mostThreads) {                                \
      mostThreads = tried.activeBlocksPerMultiprocessor * size;                                    \
      *blockSize = size;                                                                           \
      *gridSize = tried.activeBlocksPerMultiprocessor * card->numSms;                              \
    }                                                                                              \
  }                                                                                                \
  return CUDA_OCC_SUCCESS

static WASTE_OCC cudaOccError cudaOccMaxPotentialOccupancyBlockSize(
    int *gridSize, int *blockSize, const cudaOccDeviceProp *card,
    const cudaOccFuncAttributes *kernel, const cudaOccDeviceState *state, size_t (*sharedFor)(int),
    size_t dynamicShared) {
  WASTE_OCC_SEARCH(sharedFor ? sharedFor(size) : dynamicShared);
}

#ifdef __cplusplus
static WASTE_OCC cudaOccError
cudaOccMaxPotentialOccupancyBlockSize(int *gridSize, int *blockSize, const cudaOccDeviceProp *card,
                                      const cudaOccFuncAttributes *kernel,
                                      const cudaOccDeviceState *state, size_t dynamicShared = 0) {
  WASTE_OCC_SEARCH(dynamicShared);
}

template <class TFunction>
static WASTE_OCC cudaOccError cudaOccMaxPotentialOccupancyBlockSizeVariableSMem(
    int *gridSize, int *blockSize, const cudaOccDeviceProp *card,
    const cudaOccFuncAttributes *kernel, const cudaOccDeviceState *state, TFunction sharedFor) {
  WASTE_OCC_SEARCH(sharedFor(size));
}
#endif

#undef WASTE_OCC_SEARCH
#undef WASTE_OCC

#endif
