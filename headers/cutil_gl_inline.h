/* Choosing a device, for programs that draw. Their calls to share buffers with OpenGL fail. */
#ifndef _CUTIL_GL_INLINE_H_
#define _CUTIL_GL_INLINE_H_

#include "cuda_gl_interop.h"
#include "cutil_inline.h"

#define cutilGLDeviceInit cutilDeviceInit
#define cutilGLDeviceInitDrv cutilDeviceInitDrv
#define cutilChooseCudaGLDevice cutilChooseCudaDevice

#endif
