#include "devrt/libraries/cutil/Twins.h"
#include "headers/multithreading.h"

CUTThread cutStartThread(CUT_THREADROUTINE Routine, void *Argument) {
  CUTThread Thread{};
  if (const int Error = pthread_create(&Thread, nullptr, Routine, Argument)) {
    waste::cutil::complain("cannot start a thread: " + std::string(strerror(Error)));
    std::exit(EXIT_FAILURE);
  }
  return Thread;
}

void cutEndThread(CUTThread Thread) { pthread_join(Thread, nullptr); }
void cutDestroyThread(CUTThread Thread) { pthread_cancel(Thread); }
void cutWaitForThreads(const CUTThread *Threads, int Count) {
  std::for_each_n(Threads, Count, cutEndThread);
}

CUTBarrier cutCreateBarrier(int ReleaseCount) {
  return {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, ReleaseCount, 0};
}

void cutIncrementBarrier(CUTBarrier *Barrier) {
  pthread_mutex_lock(&Barrier->mutex);
  ++Barrier->count;
  pthread_cond_broadcast(&Barrier->conditionVariable);
  pthread_mutex_unlock(&Barrier->mutex);
}

void cutWaitForBarrier(CUTBarrier *Barrier) {
  pthread_mutex_lock(&Barrier->mutex);
  while (Barrier->count < Barrier->releaseCount)
    pthread_cond_wait(&Barrier->conditionVariable, &Barrier->mutex);
  pthread_mutex_unlock(&Barrier->mutex);
}

void cutDestroyBarrier(CUTBarrier *Barrier) {
  pthread_cond_destroy(&Barrier->conditionVariable);
  pthread_mutex_destroy(&Barrier->mutex);
}
