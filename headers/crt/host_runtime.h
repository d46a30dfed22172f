/* What compiled CUDA files need of the runtime. */
#include "../cuda_runtime.h"
