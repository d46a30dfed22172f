/* The later spelling of cutil's checks, and its helpers for choosing a device. */
#pragma GCC system_header
#if __has_include_next(<cutil_inline.h>) /* A project's own copy wins. */
#include_next <cutil_inline.h>
#elif !defined(_CUTIL_INLINE_H_)
#define _CUTIL_INLINE_H_

#include "cuda.h"
#include "cuda_runtime_api.h"
#include "cufft.h"
#include "waste/sdk/checks.h"
#include "waste/sdk/cores.h"

#include <cutil.h>
#include <string.h>
#include <strings.h>

#ifndef MIN
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#endif
#ifndef MAX
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#endif
#ifndef STRCASECMP
#define STRCASECMP strcasecmp
#endif
#ifndef STRNCASECMP
#define STRNCASECMP strncasecmp
#endif
#define ALIGN_OFFSET(offset, alignment)                                                            \
  ((offset) = ((offset) + (alignment) - 1) & ~((alignment) - 1))

#define __cutilCheck(error, what) __cutCheck(error, what, __FILE__, __LINE__, -1)
#define __cutilCheckRuntime(error, message)                                                        \
  __cutCheckRuntime(error, message, __FILE__, __LINE__, -1)

#define cutilSafeCall(...) __cutilCheckRuntime((__VA_ARGS__), 0)
#define cutilSafeCallNoSync(...) cutilSafeCall(__VA_ARGS__)
#define cutilSafeThreadSync() cutilSafeCall(cudaDeviceSynchronize())
#define cutilCheckMsg(message) __cutilCheckRuntime(__CUT_LAUNCH_ERROR, message)
#define cutilCheckMsgAndSync(message) cutilCudaCheckCtxLost(message, __FILE__, __LINE__)
#define cutilCheckError(...) __cutilCheck(-((__VA_ARGS__) != CUTTrue), "a cutil function failed")
#define cutilSafeMalloc(...) __cutilCheck(-!(__VA_ARGS__), "the host is out of memory")
#define cutilCondition(...) __cutilCheck(-!(__VA_ARGS__), "the condition does not hold")
#define cufftSafeCall(...) __cutilCheck((__VA_ARGS__), "cuFFT error")
#define curandSafeCall(...) __cutilCheck((__VA_ARGS__), "cuRAND error")
#define cutilExit(argc, argv) __cutExit(__CUT_ARGUMENTS(argc, argv))
#define cutilBankChecker(array, index) CUT_BANK_CHECKER(array, index)

#define cutilDrvSafeCall(...) __cutilCheck((__VA_ARGS__), "driver API error")
#define cutilDrvSafeCallNoSync(...) cutilDrvSafeCall(__VA_ARGS__)
#define cutilDrvCtxSync() cutilDrvSafeCall(cuCtxSynchronize())
#define cutilDrvCheckMsg(message) __cutilCheck(cuCtxSynchronize(), message)
#define cutilDrvCudaCheckCtxLost(message, file, line)                                              \
  __cutCheck(cuCtxSynchronize(), message, file, line, -1)
#define cutilDrvAlignOffset(offset, alignment) ALIGN_OFFSET(offset, alignment)

static __inline__ cudaError_t cutilDeviceSynchronize(void) { return cudaDeviceSynchronize(); }
static __inline__ cudaError_t cutilDeviceReset(void) { return cudaDeviceReset(); }

static __inline__ void cutilCudaCheckCtxLost(const char *message, const char *file, int line) {
  __cutCheckRuntime(cudaGetLastError(), message, file, line, -1);
  __cutCheckRuntime(cudaDeviceSynchronize(), message, file, line, -1);
}

/* All devices are alike, so the first is as fast as any. */
static __inline__ int cutGetMaxGflopsDeviceId(void) { return 0; }
static __inline__ int cutGetMaxGflopsGraphicsDeviceId(void) { return 0; }
static __inline__ int cutilDrvGetMaxGflopsDeviceId(void) { return 0; }
static __inline__ int cutilDrvGetMaxGflopsGraphicsDeviceId(void) { return 0; }

static __inline__ int cutilDeviceInit(int argc, char **argv) {
  return __cutChooseDevice(__CUT_ARGUMENTS(argc, argv));
}
static __inline__ int cutilChooseCudaDevice(int argc, char **argv) {
  return cutilDeviceInit(argc, argv);
}

#ifdef __cplusplus
inline bool cutilDrvCudaDevCapabilities(int major, int minor, int device) {
  cudaDeviceProp found;
  cutilSafeCall(cudaGetDeviceProperties(&found, device));
  const bool suffices = found.major > major || (found.major == major && found.minor >= minor);
  if (!suffices)
    printf("Device %d has compute capability %d.%d, and this program needs %d.%d\n", device,
           found.major, found.minor, major, minor);
  return suffices;
}

inline bool cutilCudaCapabilities(int major, int minor, int = 0, char ** = 0) {
  return cutilDrvCudaDevCapabilities(major, minor, 0);
}
inline bool cutilDrvCudaCapabilities(int major, int minor) {
  return cutilCudaCapabilities(major, minor);
}

/* The oldest form takes a device first, and ignores it. */
inline int __cutilChooseForDriver(int, int argc, char **argv) {
  return cutilDeviceInit(argc, argv);
}
inline int __cutilChooseForDriver(int argc, char **argv, int *ordinal = 0) {
  const int chosen = cutilDeviceInit(argc, argv);
  if (ordinal)
    *ordinal = chosen;
  return chosen;
}
#define cutilDeviceInitDrv(...) (cutilDrvSafeCall(cuInit(0)), __cutilChooseForDriver(__VA_ARGS__))
#define cutilChooseCudaDeviceDrv(...) cutilDeviceInitDrv(__VA_ARGS__)
#endif

static __inline__ void print_NVCC_min_spec(const char *program, const char *toolkit,
                                           const char *driver) {
  printf("%s needs CUDA %s and driver %s\n", program, toolkit, driver);
}

#endif
