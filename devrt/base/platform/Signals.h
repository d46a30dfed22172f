// Faults and single steps, which the runtime sees before the program's own handlers do.
#pragma once

#include "devrt/base/cpu/Cpu.h"

#include <memory>

namespace waste::platform {

// A handler returns true if it has dealt with the cause. Otherwise the signal goes to the program.
// Of each of these two functions, only the first call has an effect.

/// The handler runs on the thread's SignalStack, if it has one, and need not return.
void catchFaults(bool (*Handler)(void *Address, ucontext_t &Context));
/// For the traps that cpu::startStepping asks for.
void catchSteps(bool (*Handler)(ucontext_t &Context));

/// False if the interrupted code has blocked those traps, so that one would kill it.
bool mayBeStepped(const ucontext_t &Context);

/// Gives the calling thread a stack for handlers, unless it has one: a stack overflow can only be
/// explained from another stack. The same thread must destroy it.
class SignalStack {
public:
  SignalStack();
  ~SignalStack();

private:
  std::unique_ptr<char[]> Memory; ///< Null unless it is in use.
};

} // namespace waste::platform
