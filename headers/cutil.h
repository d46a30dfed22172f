/* The helper library of the CUDA SDK up to version 4: files, images, arguments, comparisons, timers
   and checking macros. docs/cutil.md describes it. */
#pragma GCC system_header
#if __has_include_next(<cutil.h>) /* A project's own copy wins. */
#include_next <cutil.h>
#elif !defined(_CUTIL_H_)
#define _CUTIL_H_

#include "waste/sdk/checks.h"

#include <stdio.h>
#include <stdlib.h>

#define CUTIL_API
#define DLL_MAPPING

#ifdef __cplusplus
#define WASTE_VERBOSE bool verbose = false
extern "C" {
#else
#define WASTE_VERBOSE _Bool verbose
#endif
#pragma GCC visibility push(default)

typedef enum CUTBoolean { CUTFalse = 0, CUTTrue = 1 } CUTBoolean;

#define WASTE_NAME(name) cut##name
#define WASTE_BOOLEAN CUTBoolean
#include "waste/sdk/shared_functions.h"

CUTBoolean cutCheckCondition(int holds, const char *file, int line);
void cutCheckBankAccess(unsigned threadX, unsigned threadY, unsigned threadZ, unsigned blockWidth,
                        unsigned blockHeight, unsigned blockDepth, const char *file, int line,
                        const char *array, int index);

CUTBoolean cutCreateTimer(unsigned *timer);
CUTBoolean cutDeleteTimer(unsigned timer);
CUTBoolean cutStartTimer(unsigned timer);
CUTBoolean cutStopTimer(unsigned timer);
CUTBoolean cutResetTimer(unsigned timer);
float cutGetTimerValue(unsigned timer);
float cutGetAverageTimerValue(unsigned timer);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

/* These are blocks, since programs leave out the semicolon. */
#define __CUT_CHECK(error, what)                                                                   \
  {                                                                                                \
    __cutCheck(error, what, __FILE__, __LINE__, EXIT_FAILURE);                                     \
  }
#define __CUT_CHECK_RUNTIME(error, message)                                                        \
  {                                                                                                \
    __cutCheckRuntime(error, message, __FILE__, __LINE__, EXIT_FAILURE);                           \
  }

#define CUDA_SAFE_CALL_NO_SYNC(...) __CUT_CHECK_RUNTIME((__VA_ARGS__), 0)
#define CUDA_SAFE_CALL(...) CUDA_SAFE_CALL_NO_SYNC(__VA_ARGS__)
#define CUDA_SAFE_THREAD_SYNC() CUDA_SAFE_CALL(cudaDeviceSynchronize())
#define CU_SAFE_CALL_NO_SYNC(...) __CUT_CHECK((__VA_ARGS__), "driver API error")
#define CU_SAFE_CALL(...) CU_SAFE_CALL_NO_SYNC(__VA_ARGS__)
#define CU_SAFE_CTX_SYNC() CU_SAFE_CALL(cuCtxSynchronize())
#define CUFFT_SAFE_CALL(...) __CUT_CHECK((__VA_ARGS__), "cuFFT error")
#define CUT_SAFE_CALL(...) __CUT_CHECK(-((__VA_ARGS__) != CUTTrue), "a cutil function failed")
#define CUT_SAFE_MALLOC(...) __CUT_CHECK(-!(__VA_ARGS__), "the host is out of memory")
#define CUT_CONDITION(...) __CUT_CHECK(-!(__VA_ARGS__), "the condition does not hold")

#define CUT_CHECK_ERROR(message) __CUT_CHECK_RUNTIME(__CUT_LAUNCH_ERROR, message)
#define CUDA_CHECK_CTX_LOST(message)                                                               \
  {CUT_CHECK_ERROR(message) __CUT_CHECK_RUNTIME(cudaDeviceSynchronize(), message)}
#define CU_CHECK_CTX_LOST(message) __CUT_CHECK(cuCtxSynchronize(), message)
#define CUT_CHECK_ERROR_GL() __CUT_CHECK(glGetError(), "OpenGL error")
#define CUT_CHECK_ERROR_GL2() CUT_CHECK_ERROR_GL()

#define CUT_DEVICE_INIT(...)                                                                       \
  {                                                                                                \
    __cutChooseDevice(__CUT_ARGUMENTS(__VA_ARGS__));                                               \
  }
#define CUT_INIT_DEVICE(...) CUT_DEVICE_INIT(__VA_ARGS__)
#define CUT_CHECK_DEVICE() CUT_DEVICE_INIT()
#define CUT_DEVICE_INIT_DRV(device, ...)                                                           \
  {CU_SAFE_CALL(cuInit(0))                                                                         \
       CU_SAFE_CALL(cuDeviceGet(&(device), __cutChooseDevice(__CUT_ARGUMENTS(__VA_ARGS__))))}
#define CUT_EXIT(argc, argv)                                                                       \
  {                                                                                                \
    __cutExit(__CUT_ARGUMENTS(argc, argv));                                                        \
  }

#if defined(_DEBUG) && defined(__DEVICE_EMULATION__)
#define CUT_BANK_CHECKER(array, index)                                                             \
  (cutCheckBankAccess(threadIdx.x, threadIdx.y, threadIdx.z, blockDim.x, blockDim.y, blockDim.z,   \
                      __FILE__, __LINE__, #array, index),                                          \
   (array)[index])
#else
#define CUT_BANK_CHECKER(array, index) (array)[index]
#endif

#endif
