/* cutil_inline.h has all of its parts. */
#pragma GCC system_header
#if __has_include_next(<cutil_inline_runtime.h>) /* A project's own copy wins. */
#include_next <cutil_inline_runtime.h>
#else
#include "cutil_inline.h"
#endif
