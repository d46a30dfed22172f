/* The types and constants of the runtime API, with the values and layouts of CUDA 13. */
#ifndef __DRIVER_TYPES_H__
#define __DRIVER_TYPES_H__

#include "host_defines.h"
#include "vector_types.h"
#include "waste/runtime/array_types.h"
#include "waste/runtime/copy_types.h"
#include "waste/runtime/device_types.h"
#include "waste/runtime/function_types.h"
#include "waste/runtime/launch_types.h"
#include "waste/runtime/memory_types.h"
#include "waste/runtime/stream_types.h"

/* These build on the above. */
#include "waste/runtime/interop_types.h"
#include "waste/runtime/module_types.h"

#include <limits.h>

enum cudaError {
#define WASTE_ERROR(name, value, text) name = value,
#include "waste/runtime/errors.def"
#undef WASTE_ERROR
  cudaErrorApiFailureBase = 10000
};
typedef enum cudaError cudaError_t;

#define CUDART_CB
typedef void (*cudaHostFn_t)(void *userData);
typedef void (*cudaStreamCallback_t)(cudaStream_t stream, cudaError_t status, void *userData);

#include "waste/runtime/graph_types.h"

#endif
