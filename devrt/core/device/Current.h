// The context in which the calling thread works. Both APIs see the same stack of them.
//
// This is for where a call names no owner. A stream, an event, a function or an allocation knows
// its own.
#pragma once

#include "devrt/core/device/Device.h"

#include <utility>

namespace waste::device {

/// Every call reads these, so they are apart from the stack, which costs more to reach.
struct ThreadsContexts {
  Context *OnTop, *OfScope;
};
inline constinit thread_local ThreadsContexts Now{};

/// Null if the thread has none. It may be inactive.
inline Context *currentContext() { return Now.OfScope ? Now.OfScope : Now.OnTop; }
/// The current context, or else the first device's primary one.
inline Context &context() {
  Context *Own = currentContext();
  return Own ? *Own : Device::at(0).Primary;
}
/// The device of that.
inline int current() { return context().Device; }

void pushContext(Context &Own);
/// Null if there was none.
ContextRef popContext();
/// Replaces the top of the stack, or what a Scope has made current.
void makeCurrent(Context &Own);

/// Makes a context current for a while, whatever the stack holds.
class Scope {
public:
  explicit Scope(Context &Own) : Outer(std::exchange(Now.OfScope, &Own)) {}
  /// In the device's primary context.
  explicit Scope(int Ordinal) : Scope(Device::at(Ordinal).Primary) {}
  Scope(const Scope &) = delete;
  Scope &operator=(const Scope &) = delete;
  ~Scope() { Now.OfScope = Outer; }

private:
  Context *const Outer;
};

} // namespace waste::device
