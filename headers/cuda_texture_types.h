/* Texture references come with the rest of the runtime. */
#include "cuda_runtime.h"
