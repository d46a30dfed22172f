/* cutil.h has CUT_CHECK_ERROR_GL. */
#pragma GCC system_header
#if __has_include_next(<cutil_gl_error.h>) /* A project's own copy wins. */
#include_next <cutil_gl_error.h>
#else
#include "cutil.h"
#endif
