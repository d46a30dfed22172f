#include "devrt/base/platform/OwnSignals.h"

#include <initializer_list>

namespace waste::platform {
namespace {

struct Actions {
  struct sigaction Ours, Programs;

  bool isTaken() const { return Ours.sa_sigaction != nullptr; }
};

Actions &actionsOf(int Signal) {
  static Actions OfSegfault, OfTrap;
  return Signal == SIGSEGV ? OfSegfault : OfTrap;
}

} // namespace

void takeSignal(int Signal, SignalHandler Ours, int Flags) {
  Actions &Own = actionsOf(Signal);
  Own.Ours.sa_sigaction = Ours;
  Own.Ours.sa_flags = SA_SIGINFO | Flags;
  sigaction(Signal, &Own.Ours, &Own.Programs);
}

void retakeSignals() {
  for (const int Signal : {SIGSEGV, SIGTRAP}) {
    Actions &Own = actionsOf(Signal);
    if (struct sigaction Found{}; Own.isTaken() && sigaction(Signal, &Own.Ours, &Found) == 0 &&
                                  Found.sa_sigaction != Own.Ours.sa_sigaction)
      Own.Programs = Found;
  }
}

bool exchangeProgramsAction(int Signal, const struct sigaction *New, struct sigaction *Old) {
  if ((Signal != SIGSEGV && Signal != SIGTRAP) || !actionsOf(Signal).isTaken())
    return false;
  struct sigaction &Programs = actionsOf(Signal).Programs;
  const struct sigaction Before = Programs;
  if (New)
    Programs = *New;
  if (Old)
    *Old = Before;
  return true;
}

void passToProgram(int Signal, siginfo_t *Info, void *Context) {
  struct sigaction &Programs = actionsOf(Signal).Programs;
  const struct sigaction Action = Programs;
  const bool IsFault = isFault(Signal, *Info);
  if (Action.sa_handler == SIG_IGN && !IsFault)
    return;
  if (Action.sa_handler == SIG_DFL || Action.sa_handler == SIG_IGN) {
    // A real fault happens again on return, which leaves a core dump with the right stack.
    signal(Signal, SIG_DFL);
    if (!IsFault)
      raise(Signal);
    return;
  }
  if ((Action.sa_flags & SA_RESETHAND) != 0)
    Programs.sa_handler = SIG_DFL;
  if ((Action.sa_flags & SA_SIGINFO) != 0)
    Action.sa_sigaction(Signal, Info, Context);
  else
    Action.sa_handler(Signal);
}

} // namespace waste::platform
