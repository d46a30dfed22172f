/* cutil's cover over host threads. */
#pragma GCC system_header
#if __has_include_next(<multithreading.h>) /* A project's own copy wins. */
#include_next <multithreading.h>
#elif !defined(MULTITHREADING_H)
#define MULTITHREADING_H

#include <pthread.h>

typedef pthread_t CUTThread;
typedef void *(*CUT_THREADROUTINE)(void *);

/* A routine is cast to CUT_THREADROUTINE, and what it returns is ignored. */
#define CUT_THREADPROC void
#define CUT_THREADEND return

typedef struct CUTBarrier {
  pthread_mutex_t mutex;
  pthread_cond_t conditionVariable;
  int releaseCount, count;
} CUTBarrier;

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

CUTThread cutStartThread(CUT_THREADROUTINE routine, void *argument);
void cutEndThread(CUTThread thread);
void cutDestroyThread(CUTThread thread);
void cutWaitForThreads(const CUTThread *threads, int count);

CUTBarrier cutCreateBarrier(int releaseCount);
void cutIncrementBarrier(CUTBarrier *barrier);
void cutWaitForBarrier(CUTBarrier *barrier);
void cutDestroyBarrier(CUTBarrier *barrier);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
