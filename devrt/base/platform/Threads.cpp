#include "devrt/base/platform/Threads.h"

#include <csignal>
#include <ctime>
#include <pthread.h>
#include <sys/syscall.h>
#include <thread>
#include <unistd.h>

namespace waste::platform {

// The C library has gettid only from 2.30 on.
int32_t threadId() { return static_cast<int32_t>(syscall(SYS_gettid)); }

bool isMainThread() { return threadId() == getpid(); }

int64_t coarseTime() {
  timespec Now{};
  clock_gettime(CLOCK_MONOTONIC_COARSE, &Now);
  return Now.tv_sec * 1'000'000'000 + Now.tv_nsec;
}

ThreadClock::ThreadClock() { pthread_getcpuclockid(pthread_self(), &Id); }

uint64_t ThreadClock::nanoseconds() const {
  timespec Now{};
  clock_gettime(Id, &Now);
  return Now.tv_sec * 1'000'000'000 + Now.tv_nsec;
}

void startDeafThread(std::function<void()> Body) {
  sigset_t All;
  sigset_t Own;
  sigfillset(&All);
  pthread_sigmask(SIG_BLOCK, &All, &Own);
  std::thread(std::move(Body)).detach();
  pthread_sigmask(SIG_SETMASK, &Own, nullptr);
}

ThreadSlot::ThreadSlot(void (*Destroy)(void *)) { pthread_key_create(&Key, Destroy); }

void *ThreadSlot::get() const { return pthread_getspecific(Key); }

void ThreadSlot::set(void *Own) const { pthread_setspecific(Key, Own); }

} // namespace waste::platform
