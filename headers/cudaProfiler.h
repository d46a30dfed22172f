/* cuda.h declares the driver API's functions for profilers. */
#include "cuda.h"
