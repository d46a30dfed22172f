/* Every device intrinsic. Empty outside CUDA source files. */
#ifndef __DEVICE_FUNCTIONS_H__
#define __DEVICE_FUNCTIONS_H__

#ifdef __CUDACC__
#include "common_functions.h"
#include "waste/atomics.h"
#include "waste/clusters.h"
#include "waste/float_intrinsics.h"
#include "waste/integer_intrinsics.h"
#include "waste/memory.h"
#include "waste/ordered_atomics.h"
#include "waste/simd_intrinsics.h"
#include "waste/texture/fetch.h"
#include "waste/texture/surface.h"
#include "waste/threads.h"
#include "waste/warp.h"
#endif

#endif
