/* cutil_inline.h has all of its parts. */
#include "cutil_inline.h"
