#include "devrt/api/runtime/SegfaultHandler.h"

#include "devrt/base/cpu/Cpu.h"
#include "devrt/base/report/HostFinding.h"
#include "devrt/core/stream/GuardedPages.h"
#include "devrt/core/stream/HostCalls.h"
#include "devrt/core/stream/OwnSignals.h"
#include "devrt/engine/exec/Launch.h"
#include "devrt/memory/Describe.h"
#include "devrt/memory/Memory.h"

#include <csignal>
#include <mutex>
#include <ucontext.h>

namespace waste::api {
namespace {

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
  stream::passToProgram(Signal, Info, Context);
}

} // namespace

void installSegfaultHandler() {
  static std::once_flag Once;
  std::call_once(Once, stream::takeSignal, SIGSEGV, onSegfault, SA_ONSTACK | SA_NODEFER);
  stream::interceptHostCalls();
}

} // namespace waste::api
