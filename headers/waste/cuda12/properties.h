/* From here on, cudaDeviceProp is laid out as in CUDA 11 and 12. That is for C++ code which gets
   one from a library that nvcc built with those. */
#ifndef WASTE_CUDA12_PROPERTIES_H
#define WASTE_CUDA12_PROPERTIES_H

#include "../../cuda_runtime.h"

struct __waste_cudaDeviceProp12 {
#pragma push_macro("FIELD")
#undef FIELD
#define FIELD(name) decltype(cudaDeviceProp::name) name;
#include "properties.def"
#undef FIELD
  int reserved[63];
};

inline cudaError_t cudaGetDeviceProperties(__waste_cudaDeviceProp12 *properties, int device) {
  cudaDeviceProp present;
  const cudaError_t error = cudaGetDeviceProperties(properties ? &present : nullptr, device);
  if (error != cudaSuccess)
    return error;
  *properties = {};
#define FIELD(name) __builtin_memcpy(&properties->name, &present.name, sizeof present.name);
#include "properties.def"
#pragma pop_macro("FIELD")
  return cudaSuccess;
}

#define cudaDeviceProp __waste_cudaDeviceProp12

#endif
