// An object for each host thread.
#pragma once

#include "devrt/base/platform/Threads.h"

namespace waste::exec {

/// Made at first use, and destroyed when the thread ends. Unlike a thread_local object, the main
/// thread's is still there for the destructors of static objects.
template <class T> T &perThread() {
  static const platform::ThreadSlot Slot([](void *Own) { delete static_cast<T *>(Own); });
  auto *Own = static_cast<T *>(Slot.get());
  if (!Own)
    Slot.set(Own = new T);
  return *Own;
}

} // namespace waste::exec
