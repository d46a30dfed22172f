#include "devrt/api/SegfaultHandler.h"

#include "devrt/cpu/Cpu.h"
#include "devrt/exec/Launch.h"
#include "devrt/memory/Describe.h"
#include "devrt/memory/Memory.h"
#include "devrt/report/HostFinding.h"
#include "devrt/stream/GuardedPages.h"

#include <csignal>
#include <mutex>
#include <ucontext.h>

namespace waste::api {
namespace {

struct sigaction Previous;

/// This is not async-signal-safe. It need not be: the fault comes from the program's own access,
/// which neither the allocator nor the runtime makes while holding a lock.
void explain(uint64_t Address, const ucontext_t &Context) {
  const std::string Verb = cpu::faultingAccess(Context).IsWrite ? "writes" : "reads";
  std::vector<report::Note> Notes = memory::noteOrigin(Address);
  Notes.push_back({{}, "copy the data with cudaMemcpy, or allocate it with cudaMallocManaged"});
  report::submitFromHost(report::Kind::DevicePointerOnHost,
                         "host code " + Verb + " device memory " + memory::describePlace(Address),
                         std::move(Notes));
}

void passOn(int Signal, siginfo_t *Info, void *Context) {
  if (Previous.sa_handler == SIG_DFL || Previous.sa_handler == SIG_IGN) {
    // A real fault happens again on return, which leaves a core dump with the right stack.
    sigaction(Signal, &Previous, nullptr);
    if (Info->si_code <= 0)
      raise(Signal);
    return;
  }
  if ((Previous.sa_flags & SA_RESETHAND) != 0)
    signal(Signal, SIG_DFL);
  if ((Previous.sa_flags & SA_SIGINFO) != 0)
    Previous.sa_sigaction(Signal, Info, Context);
  else
    Previous.sa_handler(Signal);
}

void onSegfault(int Signal, siginfo_t *Info, void *Context) {
  const bool IsFault = Info->si_code > 0;
  if (IsFault) {
    exec::recoverFromStackOverflow(Info->si_addr);
    const auto Address = reinterpret_cast<uint64_t>(Info->si_addr);
    auto &Interrupted = *static_cast<ucontext_t *>(Context);
    if (memory::isDeviceAddress(Address))
      explain(Address, Interrupted);
    else if (stream::admitHostAccess(Address, Interrupted))
      return;
  }
  passOn(Signal, Info, Context);
}

} // namespace

void installSegfaultHandler() {
  static std::once_flag Once;
  std::call_once(Once, [] {
    struct sigaction Action{};
    Action.sa_sigaction = onSegfault;
    Action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
    sigaction(SIGSEGV, &Action, &Previous);
  });
}

} // namespace waste::api
