// C++ forms of the runtime API that take typed pointers and variables. They are static
// because files of one program may differ in what the default stream is.
#ifndef WASTE_RUNTIME_OVERLOADS_H
#define WASTE_RUNTIME_OVERLOADS_H

#include "../../cuda_runtime_api.h"

// A program may include cuda_runtime.h inside extern "C".
extern "C++" {

template <class Type> static inline cudaError_t cudaMalloc(Type **pointer, size_t size) {
  return ::cudaMalloc((void **)pointer, size);
}

template <class Type>
static inline cudaError_t cudaMallocPitch(Type **pointer, size_t *pitch, size_t width,
                                          size_t height) {
  return ::cudaMallocPitch((void **)pointer, pitch, width, height);
}

template <class Type>
static inline cudaError_t cudaMallocManaged(Type **pointer, size_t size,
                                            unsigned flags = cudaMemAttachGlobal) {
  return ::cudaMallocManaged((void **)pointer, size, flags);
}

template <class Type>
static inline cudaError_t cudaHostAlloc(Type **pointer, size_t size, unsigned flags) {
  return ::cudaHostAlloc((void **)pointer, size, flags);
}

template <class Type>
static inline cudaError_t cudaMallocHost(Type **pointer, size_t size, unsigned flags = 0) {
  return ::cudaHostAlloc((void **)pointer, size, flags);
}

template <class Type>
static inline cudaError_t cudaHostGetDevicePointer(Type **devicePointer, void *hostPointer,
                                                   unsigned flags) {
  return ::cudaHostGetDevicePointer((void **)devicePointer, hostPointer, flags);
}

// Before CUDA 13, a location was a device number or cudaCpuDeviceId.
static inline cudaMemLocation __wasteLocationOf(int device) {
  cudaMemLocation location = {
      device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice, device};
  return location;
}

static inline cudaError_t cudaMemAdvise(const void *pointer, size_t count, cudaMemoryAdvise advice,
                                        int device) {
  return ::cudaMemAdvise(pointer, count, advice, __wasteLocationOf(device));
}

static inline cudaError_t cudaMemPrefetchAsync(const void *pointer, size_t count, int device,
                                               cudaStream_t stream = 0) {
  return ::cudaMemPrefetchAsync(pointer, count, __wasteLocationOf(device), 0, stream);
}

template <class Type>
static inline cudaError_t cudaMemPrefetchBatchAsync(Type **pointers, size_t *sizes, size_t count,
                                                    cudaMemLocation *locations, size_t *firsts,
                                                    size_t locationCount, unsigned long long flags,
                                                    cudaStream_t stream) {
  return ::cudaMemPrefetchBatchAsync((void **)pointers, sizes, count, locations, firsts,
                                     locationCount, flags, stream);
}

template <class Type>
static inline cudaError_t cudaMemDiscardAndPrefetchBatchAsync(
    Type **pointers, size_t *sizes, size_t count, cudaMemLocation *locations, size_t *firsts,
    size_t locationCount, unsigned long long flags, cudaStream_t stream) {
  return ::cudaMemDiscardAndPrefetchBatchAsync((void **)pointers, sizes, count, locations, firsts,
                                               locationCount, flags, stream);
}

static inline cudaError_t cudaEventCreate(cudaEvent_t *event, unsigned flags) {
  return ::cudaEventCreateWithFlags(event, flags);
}

template <class Type>
static inline cudaError_t cudaGetSymbolAddress(void **address, const Type &symbol) {
  return ::cudaGetSymbolAddress(address, (const void *)__builtin_addressof(symbol));
}

template <class Type>
static inline cudaError_t cudaGetSymbolSize(size_t *size, const Type &symbol) {
  return ::cudaGetSymbolSize(size, (const void *)__builtin_addressof(symbol));
}

template <class Type>
static inline cudaError_t cudaMemcpyToSymbol(const Type &symbol, const void *from, size_t count,
                                             size_t offset = 0,
                                             cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
  return ::cudaMemcpyToSymbol((const void *)__builtin_addressof(symbol), from, count, offset, kind);
}

template <class Type>
static inline cudaError_t
cudaMemcpyToSymbolAsync(const Type &symbol, const void *from, size_t count, size_t offset = 0,
                        cudaMemcpyKind kind = cudaMemcpyHostToDevice, cudaStream_t stream = 0) {
  return ::cudaMemcpyToSymbolAsync((const void *)__builtin_addressof(symbol), from, count, offset,
                                   kind, stream);
}

template <class Type>
static inline cudaError_t cudaMemcpyFromSymbol(void *to, const Type &symbol, size_t count,
                                               size_t offset = 0,
                                               cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
  return ::cudaMemcpyFromSymbol(to, (const void *)__builtin_addressof(symbol), count, offset, kind);
}

template <class Type>
static inline cudaError_t
cudaMemcpyFromSymbolAsync(void *to, const Type &symbol, size_t count, size_t offset = 0,
                          cudaMemcpyKind kind = cudaMemcpyDeviceToHost, cudaStream_t stream = 0) {
  return ::cudaMemcpyFromSymbolAsync(to, (const void *)__builtin_addressof(symbol), count, offset,
                                     kind, stream);
}
}

#endif
