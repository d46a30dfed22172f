/* The math library: the C library's functions, and in CUDA source files those that CUDA adds. */
#ifndef __MATH_FUNCTIONS_H__
#define __MATH_FUNCTIONS_H__

#include <math.h>
#include <stdlib.h>

#ifdef __CUDACC__
#include "waste/math_library.h"
#include "waste/min_max.h"
#endif

#endif
