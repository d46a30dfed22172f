#include "devrt/base/platform/Signals.h"

#include "devrt/base/platform/OwnSignals.h"

#include <mutex>
#include <new>

namespace waste::platform {

void catchFaults(bool (*Handler)(void *, ucontext_t &)) {
  static const auto First = Handler;
  static std::once_flag Once;
  const SignalHandler OnSegfault = [](int Signal, siginfo_t *Info, void *Context) {
    if (!isFault(Signal, *Info) || !First(Info->si_addr, *static_cast<ucontext_t *>(Context)))
      passToProgram(Signal, Info, Context);
  };
  std::call_once(Once, takeSignal, SIGSEGV, OnSegfault, SA_ONSTACK | SA_NODEFER);
}

void catchSteps(bool (*Handler)(ucontext_t &)) {
  static const auto First = Handler;
  static std::once_flag Once;
  const SignalHandler OnTrap = [](int Signal, siginfo_t *Info, void *Context) {
    if (!First(*static_cast<ucontext_t *>(Context)))
      passToProgram(Signal, Info, Context);
  };
  std::call_once(Once, takeSignal, SIGTRAP, OnTrap, 0);
}

bool mayBeStepped(const ucontext_t &Context) {
  return sigismember(&Context.uc_sigmask, SIGTRAP) == 0;
}

SignalStack::SignalStack() {
  constexpr size_t Size = size_t{256} << 10;
  stack_t Existing{};
  sigaltstack(nullptr, &Existing);
  if (!(Existing.ss_flags & SS_DISABLE))
    return;
  Memory.reset(new (std::nothrow) char[Size]);
  if (const stack_t Ours{Memory.get(), 0, Size}; Memory && sigaltstack(&Ours, nullptr) != 0)
    Memory.reset();
}

SignalStack::~SignalStack() {
  if (const stack_t None{nullptr, SS_DISABLE, 0}; Memory)
    sigaltstack(&None, nullptr);
}

} // namespace waste::platform
