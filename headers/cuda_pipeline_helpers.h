/* Part of cuda_pipeline_primitives.h. */
#include "cuda_pipeline_primitives.h"
