// C++ forms of the calls that launch, describe and tune kernels.
#ifndef WASTE_RUNTIME_LAUNCH_OVERLOADS_H
#define WASTE_RUNTIME_LAUNCH_OVERLOADS_H

#include "../../cuda_runtime_api.h"

extern "C++" {

template <class Type>
static inline cudaError_t cudaLaunchKernel(Type *kernel, dim3 grid, dim3 block, void **arguments,
                                           size_t sharedSize = 0, cudaStream_t stream = 0) {
  return ::cudaLaunchKernel((const void *)kernel, grid, block, arguments, sharedSize, stream);
}

template <class Type>
static inline cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, Type *kernel) {
  return ::cudaFuncGetAttributes(attributes, (const void *)kernel);
}

template <class Type>
static inline cudaError_t cudaFuncSetAttribute(Type *kernel, cudaFuncAttribute attribute,
                                               int value) {
  return ::cudaFuncSetAttribute((const void *)kernel, attribute, value);
}

template <class Type>
static inline cudaError_t cudaFuncSetCacheConfig(Type *kernel, cudaFuncCache config) {
  return ::cudaFuncSetCacheConfig((const void *)kernel, config);
}

template <class Type>
static inline cudaError_t cudaFuncSetSharedMemConfig(Type *kernel, cudaSharedMemConfig config) {
  return ::cudaFuncSetSharedMemConfig((const void *)kernel, config);
}

template <class Type>
static inline cudaError_t cudaLaunchCooperativeKernel(Type *kernel, dim3 grid, dim3 block,
                                                      void **arguments, size_t sharedSize = 0,
                                                      cudaStream_t stream = 0) {
  return ::cudaLaunchCooperativeKernel((const void *)kernel, grid, block, arguments, sharedSize,
                                       stream);
}

#if __cplusplus >= 201103L
template <class... Parameters, class... Arguments>
static inline cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *config,
                                             void (*kernel)(Parameters...),
                                             Arguments &&...arguments) {
  // Calling the lambda converts each argument to its parameter's type.
  return [&](Parameters... converted) {
    void *addresses[] = {(void *)__builtin_addressof(converted)..., nullptr};
    return ::cudaLaunchKernelExC(config, (const void *)kernel, addresses);
  }(static_cast<Arguments &&>(arguments)...);
}

template <class... Arguments>
static inline cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *config, cudaKernel_t kernel,
                                             Arguments &&...arguments) {
  void *addresses[] = {(void *)__builtin_addressof(arguments)..., nullptr};
  return ::cudaLaunchKernelExC(config, (const void *)kernel, addresses);
}
#endif

template <class Type> static inline cudaError_t cudaFuncGetName(const char **name, Type *kernel) {
  return ::cudaFuncGetName(name, (const void *)kernel);
}

template <class Type> static inline cudaError_t cudaGetKernel(cudaKernel_t *handle, Type *kernel) {
  return ::cudaGetKernel(handle, (const void *)kernel);
}

template <class Type>
static inline cudaError_t cudaOccupancyMaxPotentialClusterSize(int *size, Type *kernel,
                                                               const cudaLaunchConfig_t *config) {
  return ::cudaOccupancyMaxPotentialClusterSize(size, (const void *)kernel, config);
}

template <class Type>
static inline cudaError_t cudaOccupancyMaxActiveClusters(int *clusters, Type *kernel,
                                                         const cudaLaunchConfig_t *config) {
  return ::cudaOccupancyMaxActiveClusters(clusters, (const void *)kernel, config);
}
}

#endif
