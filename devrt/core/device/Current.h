// The context in which the calling thread works. Both APIs see the same stack of them.
//
// This is for where a call names no owner. A stream, an event, a function or an allocation knows
// its own.
#pragma once

#include "devrt/core/device/Device.h"

namespace waste::device {

/// Null if the thread has none. It may be inactive.
Context *currentContext();
/// The current context, or else the first device's primary one.
Context &context();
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
  explicit Scope(Context &Own);
  /// In the device's primary context.
  explicit Scope(int Ordinal) : Scope(Device::at(Ordinal).Primary) {}
  Scope(const Scope &) = delete;
  Scope &operator=(const Scope &) = delete;
  ~Scope();

private:
  Context *const Outer;
};

} // namespace waste::device
