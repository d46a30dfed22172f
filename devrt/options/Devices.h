// The emulated devices, and the one that each host thread has chosen.
#pragma once

#include "devrt/options/Options.h"

namespace waste::device {

inline int count() { return runOptions().DeviceCount; }
inline bool exists(int Ordinal) { return Ordinal >= 0 && Ordinal < count(); }

inline thread_local int Chosen = 0;

inline int current() { return Chosen; }
/// Ordinal exists.
inline void choose(int Ordinal) { Chosen = Ordinal; }

/// Makes a device the current one for a while.
class Scope {
public:
  explicit Scope(int Ordinal) { choose(Ordinal); }
  Scope(const Scope &) = delete;
  Scope &operator=(const Scope &) = delete;
  ~Scope() { choose(Outer); }

private:
  const int Outer = current();
};

} // namespace waste::device
