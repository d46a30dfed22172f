// How the device library's functions are declared.
//
// All are inlined and have no lines of their own, so that a report names the line of the caller.
// These headers follow the user's -D options, so their own names stay clear of likely macros.
#ifndef WASTE_INLINE_H
#define WASTE_INLINE_H

#ifdef __CUDACC__

#include "../host_defines.h"

#define __WASTE_INLINE inline __attribute__((__always_inline__, __nodebug__))
#define __WASTE_DEVICE __device__ __WASTE_INLINE
#define __WASTE_HOST_DEVICE __host__ __device__ __WASTE_INLINE

// Goes before a function that programs for older GPUs define themselves. Overload resolution
// prefers their plain function to a template.
#define __WASTE_REPLACEABLE template <class = void>

// Goes before a function that some version of the C library declares too. The attribute makes ours
// an overload of its own, which resolution prefers.
#define __WASTE_OVERRIDES_LIBC __attribute__((__enable_if__(true, "")))

#define __WASTE_PRAGMA(...) _Pragma(#__VA_ARGS__)

// -ftz=true does not apply to the functions between these two.
#define __WASTE_BEGIN_KEEPING_DENORMALS                                                            \
  __WASTE_PRAGMA(clang attribute push(__attribute__((annotate("waste.keeps_denormals"))),          \
                                      apply_to = function))
#define __WASTE_END_KEEPING_DENORMALS _Pragma("clang attribute pop")

#else

#define __WASTE_BEGIN_KEEPING_DENORMALS
#define __WASTE_END_KEEPING_DENORMALS

// The files in ops/ and math/ are ordinary C++ as well.
#define __WASTE_HOST_DEVICE inline

#endif

// Opens a body in which every operation must round by itself. Other compilers than Clang need
// -ffp-contract=off.
#ifdef __clang__
#define __WASTE_NO_CONTRACTION _Pragma("clang fp contract(off)")
#else
#define __WASTE_NO_CONTRACTION
#endif

#endif
