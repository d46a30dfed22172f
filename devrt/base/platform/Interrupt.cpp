// A signal handler may do very little, so it wakes a thread that does the rest, and gives it a
// second.
#include "devrt/base/platform/Interrupt.h"

#include "devrt/base/platform/Threads.h"

#include <csignal>
#include <mutex>
#include <semaphore.h>
#include <unistd.h>

namespace waste::platform {
namespace {

sem_t Interrupted, Finished;
pid_t ProcessWithThread; ///< A forked child has no such thread.

sighandler_t handlerOf(int Signal) {
  struct sigaction Action{};
  sigaction(Signal, nullptr, &Action);
  return Action.sa_handler;
}

void onSignal(int Signal) {
  // A handler that the program has installed since may be calling the one that it replaced.
  if (handlerOf(Signal) != onSignal)
    return;
  if (getpid() == ProcessWithThread) {
    timespec Deadline{};
    clock_gettime(CLOCK_REALTIME, &Deadline);
    ++Deadline.tv_sec;
    sem_post(&Interrupted);
    sem_timedwait(&Finished, &Deadline);
  }
  signal(Signal, SIG_DFL);
  raise(Signal);
}

void runWhenAsked(void (*LastWords)()) {
  while (sem_wait(&Interrupted) != 0) {
  }
  LastWords();
  sem_post(&Finished);
}

} // namespace

void onInterrupt(void (*LastWords)()) {
  static std::once_flag Once;
  std::call_once(Once, [LastWords] {
    sem_init(&Interrupted, 0, 0);
    sem_init(&Finished, 0, 0);
    ProcessWithThread = getpid();
    startDeafThread([LastWords] { runWhenAsked(LastWords); });
    for (const int Signal : {SIGINT, SIGTERM})
      if (handlerOf(Signal) == SIG_DFL)
        signal(Signal, onSignal);
  });
}

} // namespace waste::platform
