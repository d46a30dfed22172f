/* cutil.h has CUT_CHECK_ERROR_GL. */
#include "cutil.h"
