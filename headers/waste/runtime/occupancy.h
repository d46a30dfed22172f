// The C++ occupancy calculator, which also suggests a block size.
#ifndef WASTE_RUNTIME_OCCUPANCY_H
#define WASTE_RUNTIME_OCCUPANCY_H

#include "../../cuda_runtime_api.h"

extern "C++" {

template <class Type>
static inline cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, Type kernel,
                                                                        int blockSize,
                                                                        size_t sharedSize) {
  return ::cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void *)kernel, blockSize,
                                                         sharedSize);
}

template <class Type>
static inline cudaError_t
cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, Type kernel, int blockSize,
                                                       size_t sharedSize, unsigned flags) {
  return ::cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, (const void *)kernel,
                                                                  blockSize, sharedSize, flags);
}

template <class Type>
static inline cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t *sharedSize,
                                                                    Type *kernel, int blocks,
                                                                    int blockSize) {
  return ::cudaOccupancyAvailableDynamicSMemPerBlock(sharedSize, (const void *)kernel, blocks,
                                                     blockSize);
}

#pragma GCC visibility push(default)
/// Finds the largest block size that keeps the most threads on a multiprocessor.
extern "C" cudaError_t __wasteSuggestBlockSize(int *minGridSize, int *blockSize, const void *kernel,
                                               size_t (*sharedSizeFor)(void *context,
                                                                       int blockSize),
                                               void *context, int blockSizeLimit, unsigned flags);
#pragma GCC visibility pop

template <class SharedSizeFor>
static size_t __wasteCallSharedSizeFor(void *callable, int blockSize) {
  return (*static_cast<SharedSizeFor *>(callable))(blockSize);
}

static inline size_t __wasteFixedSharedSize(void *size, int) {
  return *static_cast<size_t *>(size);
}

template <class SharedSizeFor, class Type>
static inline cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(
    int *minGridSize, int *blockSize, Type kernel, SharedSizeFor sharedSizeFor,
    int blockSizeLimit = 0, unsigned flags = 0) {
  return __wasteSuggestBlockSize(minGridSize, blockSize, (const void *)kernel,
                                 __wasteCallSharedSizeFor<SharedSizeFor>, &sharedSizeFor,
                                 blockSizeLimit, flags);
}

template <class SharedSizeFor, class Type>
static inline cudaError_t
cudaOccupancyMaxPotentialBlockSizeVariableSMem(int *minGridSize, int *blockSize, Type kernel,
                                               SharedSizeFor sharedSizeFor,
                                               int blockSizeLimit = 0) {
  return cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(minGridSize, blockSize, kernel,
                                                                 sharedSizeFor, blockSizeLimit);
}

template <class Type>
static inline cudaError_t
cudaOccupancyMaxPotentialBlockSizeWithFlags(int *minGridSize, int *blockSize, Type kernel,
                                            size_t sharedSize = 0, int blockSizeLimit = 0,
                                            unsigned flags = 0) {
  return __wasteSuggestBlockSize(minGridSize, blockSize, (const void *)kernel,
                                 __wasteFixedSharedSize, &sharedSize, blockSizeLimit, flags);
}

template <class Type>
static inline cudaError_t cudaOccupancyMaxPotentialBlockSize(int *minGridSize, int *blockSize,
                                                             Type kernel, size_t sharedSize = 0,
                                                             int blockSizeLimit = 0) {
  return cudaOccupancyMaxPotentialBlockSizeWithFlags(minGridSize, blockSize, kernel, sharedSize,
                                                     blockSizeLimit);
}
}

#endif
