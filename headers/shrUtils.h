/* The helpers that the CUDA SDK shared with the OpenCL one: a log, and twins of cutil's functions.
 */
#pragma GCC system_header
#if __has_include_next(<shrUtils.h>) /* A project's own copy wins. */
#include_next <shrUtils.h>
#elif !defined(SHR_UTILS_H)
#define SHR_UTILS_H

#include "waste/sdk/cores.h"

#include <assert.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DEFAULTLOGFILE "SdkConsoleLog.txt"
#define MASTERLOGFILE "SdkMasterLog.csv"
#define HDASHLINE "-----------------------------------------------------------\n"
#define STDERROR "file %s, line %i\n\n", __FILE__, __LINE__

#ifndef MIN
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#endif
#ifndef MAX
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#endif
#define CLAMP(value, least, most) MIN(MAX(value, least), most)
#define TOPCLAMP(value, most) MIN(value, most)

enum LOGMODES {
  LOGCONSOLE = 1,
  LOGFILE = 2,
  LOGBOTH = 3,
  APPENDMODE = 4,
  MASTER = 8,
  ERRORMSG = 16,
  CLOSELOG = 32
};

typedef enum shrBOOL { shrFALSE = 0, shrTRUE = 1 } shrBOOL;

#ifdef __cplusplus
#define WASTE_VERBOSE bool verbose = false
extern "C" {
#else
#define WASTE_VERBOSE _Bool verbose
#endif
#pragma GCC visibility push(default)

#define WASTE_NAME(name) shr##name
#define WASTE_BOOLEAN shrBOOL
#include "waste/sdk/shared_functions.h"

int shrLog(const char *format, ...);
int shrLogEx(int modes, int error, const char *format, ...);
void shrSetLogFileName(const char *path);
double shrDeltaT(int counter);
void shrFillArray(float *data, int count);
void shrPrintArray(float *data, int count);
char *shrLoadRawFile(const char *path, size_t size);
size_t shrRoundUp(int step, int value);

void __shrCheckEqual(int got, int wanted, void (*cleanUp)(int), const char *file, int line);
void __shrExit(int argc, const char **argv, int status) __attribute__((__noreturn__));

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#define shrCheckErrorEX(got, wanted, cleanUp)                                                      \
  __shrCheckEqual(got, wanted, cleanUp, __FILE__, __LINE__)
#define shrCheckError(got, wanted) shrCheckErrorEX(got, wanted, 0)
#define shrExitEX(argc, argv, status) __shrExit(argc, (const char **)(argv), status)
#define shrEXIT(argc, argv) shrExitEX(argc, argv, EXIT_SUCCESS)
#define ARGCHECK(condition)                                                                        \
  if (!(condition))                                                                                \
    return shrFALSE;

#endif
