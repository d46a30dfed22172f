/* cuda_fp16.h holds its own definitions. */
#include "cuda_fp16.h"
