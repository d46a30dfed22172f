/* Another name of mma.h. */
#include "../mma.h"
