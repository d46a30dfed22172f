/* cuda_fp8.h holds its own definitions. */
#include "cuda_fp8.h"
