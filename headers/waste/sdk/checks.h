/* What the macros of cutil.h and cutil_inline.h are made of. A project may have its own copy of
   either. */
#ifndef WASTE_SDK_CHECKS_H
#define WASTE_SDK_CHECKS_H

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* A check ends the program with the status if it is given an error. */
void __cutCheckRuntime(int error, const char *message, const char *file, int line, int status);
void __cutCheck(int error, const char *what, const char *file, int line, int status);
int __cutChooseDevice(int argc, const char *const *argv);
void __cutExit(int argc, const char *const *argv) __attribute__((__noreturn__));

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

/* A debug build waits for the kernel, so that its own failure is found too. */
#ifdef _DEBUG
#define __CUT_LAUNCH_ERROR (cudaPeekAtLastError() ? cudaGetLastError() : cudaDeviceSynchronize())
#else
#define __CUT_LAUNCH_ERROR cudaGetLastError()
#endif

/* The first versions of the macros took no command line. */
#define __CUT_COMMAND_LINE(unused, argc, argv, ...) argc, (const char *const *)(argv)
#define __CUT_ARGUMENTS(...) __CUT_COMMAND_LINE(0, __VA_ARGS__ + 0, 0, 0)

#endif
