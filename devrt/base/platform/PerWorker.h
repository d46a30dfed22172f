// A value for each worker of a launch, in a cache line of its own.
#pragma once

#include <vector>

namespace waste::platform {

/// The thread's place in its latest team, and 0 if it has been in none. OpenMP cannot be asked each
/// time, since it is gone before the process is.
inline constinit thread_local unsigned WorkerNumber = 0;

/// Threads of different launches, or beyond the count, share a value. So T must still be safe from
/// many threads; it is just seldom contended.
template <class T> class PerWorker {
public:
  explicit PerWorker(unsigned Count) : Lines(Count) {}

  T &own() { return Lines[WorkerNumber % static_cast<unsigned>(Lines.size())].Value; }

  template <class Function> void forEach(Function Action) {
    for (Line &Each : Lines)
      Action(Each.Value);
  }

private:
  struct alignas(64) Line {
    T Value{};
  };
  std::vector<Line> Lines;
};

} // namespace waste::platform
