/* The types of the pointers that cuGetProcAddress gives, such as PFN_cuMemAlloc_v3020. */
#ifndef CUDATYPEDEFS_H
#define CUDATYPEDEFS_H

#include "cuda.h"

/* A name is pasted before it is expanded, since cuda.h makes some stand for a later form. */
#define WASTE_POINTER(name, a) typedef __typeof__(&name) PFN_##name##_##a;
#define WASTE_POINTER2(name, a, b) typedef __typeof__(name) *PFN_##name##_##a, *PFN_##name##_##b;
#define WASTE_POINTER3(name, a, b, c)                                                              \
  typedef __typeof__(name) *PFN_##name##_##a, *PFN_##name##_##b, *PFN_##name##_##c;
#define WASTE_POINTER4(name, a, b, c, d)                                                           \
  typedef __typeof__(name) *PFN_##name##_##a, *PFN_##name##_##b, *PFN_##name##_##c,                \
      *PFN_##name##_##d;
#include "waste/driver/pointers.def"
#undef WASTE_POINTER
#undef WASTE_POINTER2
#undef WASTE_POINTER3
#undef WASTE_POINTER4

/* Earlier forms, and those that cuda.h declares beside the usual one. */
typedef CUresult (*PFN_cuGetProcAddress_v11030)(const char *, void **, int, cuuint64_t);
typedef __typeof__(&cuCtxCreate_v2) PFN_cuCtxCreate_v3020;
typedef CUresult (*PFN_cuCtxCreate_v11040)(CUcontext *, CUexecAffinityParam *, int, unsigned,
                                           CUdevice);
typedef __typeof__(&cuCtxGetDevice_v2) PFN_cuCtxGetDevice_v13000;
typedef __typeof__(&cuCtxSynchronize_v2) PFN_cuCtxSynchronize_v13000;
typedef CUresult (*PFN_cuMemAdvise_v8000)(CUdeviceptr, size_t, CUmem_advise, CUdevice);
typedef CUresult (*PFN_cuMemPrefetchAsync_v8000)(CUdeviceptr, size_t, CUdevice, CUstream);
typedef PFN_cuMemPrefetchAsync_v8000 PFN_cuMemPrefetchAsync_v8000_ptsz;

#endif
