/* cudaTypedefs.h has the profiler's functions too. */
#include "cudaTypedefs.h"
