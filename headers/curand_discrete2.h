/* Part of curand_kernel.h, which some programs include by itself. */
#include "curand_kernel.h"
