/* The parts of the C and C++ libraries that a CUDA source file has without including them. */
#ifndef __COMMON_FUNCTIONS_H__
#define __COMMON_FUNCTIONS_H__

#ifdef __CUDACC__
#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <new>
#include <stdio.h>
#include <string.h>
#include <time.h>
#endif

#include "cuda_device_runtime_api.h"
#include "math_functions.h"

#endif
