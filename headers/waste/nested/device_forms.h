// Where device code calls a function of the runtime API, the compiler calls the function of the
// same type whose name has the prefix `__waste_device_`.
//
// Children run one after another in the order of their launches, which satisfies every order that
// streams and events can ask for. So their handles stand for nothing.
#ifndef WASTE_NESTED_DEVICE_FORMS_H
#define WASTE_NESTED_DEVICE_FORMS_H

#include "../inline.h"
#include "services.h"

#include <stdlib.h>

// The compiler defines these.
extern "C" __device__ const void *__waste_site() noexcept;
extern "C" __device__ size_t __waste_name_of_kernel(const void *kernel) noexcept;

namespace __waste {

__WASTE_DEVICE cudaError_t remembered(cudaError_t status) {
  if (status != cudaSuccess)
    __waste_nested_last_error(true, status);
  return status;
}

template <class TValue> __WASTE_DEVICE cudaError_t giveAnswer(TValue *result, long answer) {
  if (!result || answer < 0)
    return remembered(result ? cudaError_t(-answer) : cudaErrorInvalidValue);
  *result = TValue(answer);
  return cudaSuccess;
}

template <class TValue>
__WASTE_DEVICE cudaError_t askDevice(TValue *result, DeviceQuery what, int argument = 0,
                                     int device = 0) {
  return giveAnswer(result, __waste_nested_query(what, argument, device));
}

__WASTE_DEVICE cudaError_t queueTransfer(ChildTransfer transfer, cudaMemcpyKind kind) {
  if (kind != cudaMemcpyDeviceToDevice && kind != cudaMemcpyDefault)
    return remembered(cudaErrorInvalidMemcpyDirection);
  return __waste_nested_transfer(__waste_site(), &transfer);
}

__WASTE_DEVICE ChildBox boxAt(const cudaPitchedPtr &memory, const cudaPos &start) {
  return {size_t(memory.ptr) + start.x + (start.y + start.z * memory.ysize) * memory.pitch,
          memory.pitch, memory.ysize};
}

} // namespace __waste

#define __WASTE_DEVICE_FORM(result, name)                                                          \
  extern "C" __attribute__((__used__)) __WASTE_DEVICE result __waste_device_##name

// Launches.

__WASTE_DEVICE_FORM(unsigned, __cudaPushCallConfiguration)
(dim3 grid, dim3 block, size_t shared_size, cudaStream_t stream) {
  const __waste::ChildShape shape = {grid, block, shared_size, stream};
  __waste_nested_configure(&shape);
  return 0;
}

__WASTE_DEVICE void *cudaGetParameterBuffer(size_t, size_t size) { return malloc(size ? size : 1); }

__WASTE_DEVICE cudaError_t cudaLaunchDevice(void *kernel, void *parameters, dim3 grid, dim3 block,
                                            unsigned shared_size, cudaStream_t stream) {
  __waste_device___cudaPushCallConfiguration(grid, block, shared_size, stream);
  cudaError_t status =
      __waste_nested_launch(__waste_site(), __waste_name_of_kernel(kernel), size_t(parameters));
  free(parameters);
  return status;
}

__WASTE_DEVICE_FORM(cudaError_t, cudaDeviceSynchronize)() { return __waste_nested_wait(); }

// Errors.

__WASTE_DEVICE_FORM(cudaError_t, cudaGetLastError)() {
  return __waste_nested_last_error(true, cudaSuccess);
}
__WASTE_DEVICE_FORM(cudaError_t, cudaPeekAtLastError)() {
  return __waste_nested_last_error(false, cudaSuccess);
}

#define WASTE_ERROR(name, value, text)                                                             \
  case name:                                                                                       \
    return wants_name ? #name : text;
namespace __waste {
__device__ __attribute__((__nodebug__)) inline const char *describeError(cudaError_t error,
                                                                         bool wants_name) {
  switch (error) {
#include "../runtime/errors.def"
  default:
    return "unrecognized error code";
  }
}
} // namespace __waste
#undef WASTE_ERROR

__WASTE_DEVICE_FORM(const char *, cudaGetErrorName)(cudaError_t error) {
  return __waste::describeError(error, true);
}
__WASTE_DEVICE_FORM(const char *, cudaGetErrorString)(cudaError_t error) {
  return __waste::describeError(error, false);
}

// Streams and events.

__WASTE_DEVICE_FORM(cudaError_t, cudaStreamCreateWithFlags)(cudaStream_t *stream, unsigned) {
  return __waste::askDevice(stream, __waste::DeviceQuery::NewHandle);
}
__WASTE_DEVICE_FORM(cudaError_t, cudaEventCreateWithFlags)(cudaEvent_t *event, unsigned flags) {
  if (!(flags & cudaEventDisableTiming))
    return __waste::remembered(cudaErrorInvalidValue);
  return __waste::askDevice(event, __waste::DeviceQuery::NewHandle);
}
__WASTE_DEVICE_FORM(cudaError_t, cudaStreamDestroy)(cudaStream_t) { return cudaSuccess; }
__WASTE_DEVICE_FORM(cudaError_t, cudaEventDestroy)(cudaEvent_t) { return cudaSuccess; }
__WASTE_DEVICE_FORM(cudaError_t, cudaEventRecord)(cudaEvent_t, cudaStream_t) { return cudaSuccess; }
__WASTE_DEVICE_FORM(cudaError_t, cudaEventRecordWithFlags)(cudaEvent_t, cudaStream_t, unsigned) {
  return cudaSuccess;
}
__WASTE_DEVICE_FORM(cudaError_t, cudaStreamWaitEvent)(cudaStream_t, cudaEvent_t, unsigned) {
  return cudaSuccess;
}

// Memory.

__WASTE_DEVICE_FORM(cudaError_t, cudaMalloc)(void **pointer, size_t size) {
  *pointer = malloc(size);
  return __waste::remembered(*pointer || size == 0 ? cudaSuccess : cudaErrorMemoryAllocation);
}
__WASTE_DEVICE_FORM(cudaError_t, cudaFree)(void *pointer) {
  free(pointer);
  return cudaSuccess;
}

__WASTE_DEVICE_FORM(cudaError_t, cudaMemcpy2DAsync)
(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width, size_t height,
 cudaMemcpyKind kind, cudaStream_t stream) {
  if (!from)
    return __waste::remembered(cudaErrorInvalidValue);
  return __waste::queueTransfer({{size_t(to), to_pitch, height},
                                 {size_t(from), from_pitch, height},
                                 {width, height, 1},
                                 0,
                                 stream},
                                kind);
}
__WASTE_DEVICE_FORM(cudaError_t, cudaMemcpyAsync)
(void *to, const void *from, size_t count, cudaMemcpyKind kind, cudaStream_t stream) {
  return __waste_device_cudaMemcpy2DAsync(to, count, from, count, count, 1, kind, stream);
}
__WASTE_DEVICE_FORM(cudaError_t, cudaMemcpy3DAsync)
(const cudaMemcpy3DParms *copy, cudaStream_t stream) {
  if (!copy || copy->srcArray || copy->dstArray || !copy->srcPtr.ptr)
    return __waste::remembered(cudaErrorInvalidValue);
  return __waste::queueTransfer({__waste::boxAt(copy->dstPtr, copy->dstPos),
                                 __waste::boxAt(copy->srcPtr, copy->srcPos), copy->extent, 0,
                                 stream},
                                copy->kind);
}

__WASTE_DEVICE_FORM(cudaError_t, cudaMemset3DAsync)
(cudaPitchedPtr to, int value, cudaExtent extent, cudaStream_t stream) {
  return __waste::queueTransfer({__waste::boxAt(to, {}), {}, extent, value, stream},
                                cudaMemcpyDefault);
}
__WASTE_DEVICE_FORM(cudaError_t, cudaMemset2DAsync)
(void *to, size_t pitch, int value, size_t width, size_t height, cudaStream_t stream) {
  return __waste_device_cudaMemset3DAsync({to, pitch, width, height}, value, {width, height, 1},
                                          stream);
}
__WASTE_DEVICE_FORM(cudaError_t, cudaMemsetAsync)
(void *to, int value, size_t count, cudaStream_t stream) {
  return __waste_device_cudaMemset2DAsync(to, count, value, count, 1, stream);
}

// Queries.

__WASTE_DEVICE_FORM(cudaError_t, cudaGetDevice)(int *device) {
  return __waste::askDevice(device, __waste::DeviceQuery::Device);
}
__WASTE_DEVICE_FORM(cudaError_t, cudaGetDeviceCount)(int *count) {
  return __waste::askDevice(count, __waste::DeviceQuery::DeviceCount);
}
__WASTE_DEVICE_FORM(cudaError_t, cudaDeviceGetAttribute)
(int *value, cudaDeviceAttr attribute, int device) {
  return __waste::askDevice(value, __waste::DeviceQuery::Attribute, attribute, device);
}
__WASTE_DEVICE_FORM(cudaError_t, cudaDeviceGetLimit)(size_t *value, cudaLimit limit) {
  return __waste::askDevice(value, __waste::DeviceQuery::Limit, limit);
}
__WASTE_DEVICE_FORM(cudaError_t, cudaDeviceGetCacheConfig)(cudaFuncCache *config) {
  return __waste::askDevice(config, __waste::DeviceQuery::CacheConfig);
}
__WASTE_DEVICE_FORM(cudaError_t, cudaRuntimeGetVersion)(int *version) {
  return __waste::giveAnswer(version, CUDART_VERSION);
}

__WASTE_DEVICE_FORM(cudaError_t, cudaFuncGetAttributes)
(cudaFuncAttributes *attributes, const void *kernel) {
  cudaFuncAttributes found;
  cudaError_t status = __waste_nested_attributes(__waste_name_of_kernel(kernel), &found);
  if (status == cudaSuccess)
    *attributes = found;
  return __waste::remembered(status);
}
__WASTE_DEVICE_FORM(cudaError_t, cudaOccupancyMaxActiveBlocksPerMultiprocessor)
(int *blocks, const void *kernel, int block_size, size_t shared_size) {
  return __waste::giveAnswer(
      blocks, __waste_nested_occupancy(__waste_name_of_kernel(kernel), block_size, shared_size));
}
__WASTE_DEVICE_FORM(cudaError_t, cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags)
(int *blocks, const void *kernel, int block_size, size_t shared_size, unsigned) {
  return __waste_device_cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel, block_size,
                                                                      shared_size);
}

#undef __WASTE_DEVICE_FORM

#endif
