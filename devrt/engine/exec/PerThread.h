// An object for each host thread.
#pragma once

#include <pthread.h>

namespace waste::exec {

/// Made at first use, and destroyed when the thread ends. Unlike a thread_local object, the main
/// thread's is still there for the destructors of static objects.
template <class T> T &perThread() {
  static const pthread_key_t Key = [] {
    pthread_key_t Made = 0;
    pthread_key_create(&Made, [](void *Own) { delete static_cast<T *>(Own); });
    return Made;
  }();
  auto *Own = static_cast<T *>(pthread_getspecific(Key));
  if (!Own)
    pthread_setspecific(Key, Own = new T);
  return *Own;
}

} // namespace waste::exec
