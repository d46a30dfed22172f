/* vector_functions.h holds its own definitions. */
#include "vector_functions.h"
