// What the runtime needs of threads beyond std::thread.
#pragma once

#include <cstdint>
#include <functional>

namespace waste::platform {

/// The number by which a debugger knows the calling thread.
int32_t threadId();
bool isMainThread();

/// Changes every few milliseconds, and costs a fraction of what a precise clock does.
int64_t coarseTime();

/// The processor time of the thread that makes it. Any thread may read it while that one lives.
class ThreadClock {
public:
  ThreadClock();
  uint64_t nanoseconds() const;

private:
  int Id = 0;
};

/// Starts a thread that takes none of the program's signals.
void startDeafThread(std::function<void()> Body);

/// A pointer for each thread, null at first. Destroy is given it when the thread ends, but not when
/// the process does.
class ThreadSlot {
public:
  explicit ThreadSlot(void (*Destroy)(void *));

  void *get() const;
  void set(void *Own) const;

private:
  unsigned Key = 0;
};

} // namespace waste::platform
