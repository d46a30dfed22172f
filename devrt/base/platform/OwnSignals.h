// Keeps the program's actions for the signals that the runtime must see first. For this folder
// only.
#pragma once

#include <csignal>

namespace waste::platform {

using SignalHandler = void (*)(int, siginfo_t *, void *);

/// Signal is SIGSEGV or SIGTRAP. The action that it has now becomes the program's.
void takeSignal(int Signal, SignalHandler Ours, int Flags);
/// Takes again those whose handlers have been replaced behind our back.
void retakeSignals();

/// Does what sigaction would, but to the program's action. False unless the signal is taken.
bool exchangeProgramsAction(int Signal, const struct sigaction *New, struct sigaction *Old);

/// Whether an access caused it, and no call of kill.
inline bool isFault(int Signal, const siginfo_t &Info) {
  return Signal == SIGSEGV && Info.si_code > 0;
}

/// For our handler, when the signal is not of our making.
void passToProgram(int Signal, siginfo_t *Info, void *Context);

} // namespace waste::platform
