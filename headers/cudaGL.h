/* OpenGL interoperability in the driver API. Programs build, and each call fails by name. */
#ifndef CUDAGL_H
#define CUDAGL_H

#include "cuda.h"

#if __has_include(<GL/gl.h>)
#include <GL/gl.h>
#endif

typedef enum CUGLDeviceList_enum {
  CU_GL_DEVICE_LIST_ALL = 1,
  CU_GL_DEVICE_LIST_CURRENT_FRAME = 2,
  CU_GL_DEVICE_LIST_NEXT_FRAME = 3
} CUGLDeviceList;

typedef enum CUGLmap_flags_enum {
  CU_GL_MAP_RESOURCE_FLAGS_NONE = 0,
  CU_GL_MAP_RESOURCE_FLAGS_READ_ONLY = 1,
  CU_GL_MAP_RESOURCE_FLAGS_WRITE_DISCARD = 2
} CUGLmap_flags;

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

CUresult cuGraphicsGLRegisterBuffer(CUgraphicsResource *resource, unsigned buffer, unsigned flags);
CUresult cuGraphicsGLRegisterImage(CUgraphicsResource *resource, unsigned image, unsigned target,
                                   unsigned flags);
CUresult cuGLGetDevices(unsigned *count, CUdevice *devices, unsigned capacity, CUGLDeviceList list);

/* From before CUDA 3. */
CUresult cuGLInit(void);
CUresult cuGLCtxCreate(CUcontext *context, unsigned flags, CUdevice device);
CUresult cuGLRegisterBufferObject(unsigned buffer);
CUresult cuGLUnregisterBufferObject(unsigned buffer);
CUresult cuGLSetBufferObjectMapFlags(unsigned buffer, unsigned flags);
CUresult cuGLMapBufferObject(CUdeviceptr *pointer, size_t *bytes, unsigned buffer);
CUresult cuGLMapBufferObjectAsync(CUdeviceptr *pointer, size_t *bytes, unsigned buffer,
                                  CUstream stream);
CUresult cuGLUnmapBufferObject(unsigned buffer);
CUresult cuGLUnmapBufferObjectAsync(unsigned buffer, CUstream stream);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
