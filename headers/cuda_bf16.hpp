/* cuda_bf16.h holds its own definitions. */
#include "cuda_bf16.h"
