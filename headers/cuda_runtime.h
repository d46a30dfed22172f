/* The runtime API with its C++ conveniences. wastecc includes this in every .cu file. */
#ifndef __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_H__

#include "builtin_types.h"
#include "channel_descriptor.h"
#include "cuda_runtime_api.h"
#include "driver_functions.h"
#include "host_defines.h"
#include "vector_functions.h"

#include <stdlib.h>

#ifdef __cplusplus
#include "waste/runtime/graph_overloads.h"
#include "waste/runtime/launch_overloads.h"
#include "waste/runtime/occupancy.h"
#include "waste/runtime/overloads.h"

#include <utility>
#endif

#ifdef __CUDACC__
#include "common_functions.h"
#include "device_functions.h"
#include "device_launch_parameters.h"
#include "math_functions.h"
#endif

#endif
