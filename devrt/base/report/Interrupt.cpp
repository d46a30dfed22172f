// A signal handler may not print, so it wakes a thread that does, and gives it a second.
#include "devrt/base/report/Interrupt.h"

#include "devrt/base/report/Log.h"

#include <csignal>
#include <cstdlib>
#include <mutex>
#include <semaphore.h>
#include <thread>
#include <unistd.h>

namespace waste::report {
namespace {

sem_t Interrupted, Flushed;
pid_t ProcessWithFlusher; ///< A forked child has no such thread.

sighandler_t handlerOf(int Signal) {
  struct sigaction Action{};
  sigaction(Signal, nullptr, &Action);
  return Action.sa_handler;
}

void onInterrupt(int Signal) {
  // A handler that the program has installed since may be calling the one that it replaced.
  if (handlerOf(Signal) != onInterrupt)
    return;
  if (getpid() == ProcessWithFlusher) {
    timespec Deadline{};
    clock_gettime(CLOCK_REALTIME, &Deadline);
    ++Deadline.tv_sec;
    sem_post(&Interrupted);
    sem_timedwait(&Flushed, &Deadline);
  }
  signal(Signal, SIG_DFL);
  raise(Signal);
}

void flushWhenAsked() {
  while (sem_wait(&Interrupted) != 0) {
  }
  flushRun(EXIT_FAILURE);
  sem_post(&Flushed);
}

} // namespace

void flushOnInterrupt() {
  static std::once_flag Once;
  std::call_once(Once, [] {
    sem_init(&Interrupted, 0, 0);
    sem_init(&Flushed, 0, 0);
    ProcessWithFlusher = getpid();
    startDeafThread(flushWhenAsked);
    for (const int Signal : {SIGINT, SIGTERM})
      if (handlerOf(Signal) == SIG_DFL)
        signal(Signal, onInterrupt);
  });
}

void startDeafThread(std::function<void()> Body) {
  sigset_t All;
  sigset_t Own;
  sigfillset(&All);
  pthread_sigmask(SIG_BLOCK, &All, &Own);
  std::thread(std::move(Body)).detach();
  pthread_sigmask(SIG_SETMASK, &Own, nullptr);
}

} // namespace waste::report
