/* Choosing a device, for programs that draw. Their calls to share buffers with OpenGL fail. */
#pragma GCC system_header
#if __has_include_next(<cutil_gl_inline.h>) /* A project's own copy wins. */
#include_next <cutil_gl_inline.h>
#elif !defined(_CUTIL_GL_INLINE_H_)
#define _CUTIL_GL_INLINE_H_

#include "cuda_gl_interop.h"
#include "cutil_inline.h"

#define cutilGLDeviceInit cutilDeviceInit
#define cutilGLDeviceInitDrv cutilDeviceInitDrv
#define cutilChooseCudaGLDevice cutilChooseCudaDevice

#endif
