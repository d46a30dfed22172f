/* cuda_fp6.h holds its own definitions. */
#include "cuda_fp6.h"
