/* cuda_fp4.h holds its own definitions. */
#include "cuda_fp4.h"
