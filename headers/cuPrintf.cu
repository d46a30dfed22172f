// Programs include this file for the definitions, which the header has.
#pragma GCC system_header
#if __has_include_next(<cuPrintf.cu>) /* A project's own copy wins. */
#include_next <cuPrintf.cu>
#else
#include "cuPrintf.cuh"
#endif
