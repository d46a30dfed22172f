/* Another name of common_functions.h. */
#include "../common_functions.h"
