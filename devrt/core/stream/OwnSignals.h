// The signals that the runtime must see before the program does.
#pragma once

#include <csignal>

namespace waste::stream {

using SignalHandler = void (*)(int, siginfo_t *, void *);

/// Signal is SIGSEGV or SIGTRAP. The action that it has now becomes the program's.
void takeSignal(int Signal, SignalHandler Ours, int Flags);
/// Takes again those whose handlers have been replaced behind our back.
void retakeSignals();

/// Does what sigaction would, but to the program's action. False unless the signal is taken.
bool exchangeProgramsAction(int Signal, const struct sigaction *New, struct sigaction *Old);

/// For our handler, when the signal is not of our making.
void passToProgram(int Signal, siginfo_t *Info, void *Context);

} // namespace waste::stream
