#include "devrt/api/common/SegfaultHandler.h"

#include "devrt/base/cpu/Cpu.h"
#include "devrt/base/platform/Signals.h"
#include "devrt/base/report/HostFinding.h"
#include "devrt/core/stream/GuardedPages.h"
#include "devrt/core/stream/HostCalls.h"
#include "devrt/engine/exec/Launch.h"
#include "devrt/memory/Describe.h"
#include "devrt/memory/Memory.h"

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

bool onFault(void *Where, ucontext_t &Context) {
  exec::recoverFromStackOverflow(Where);
  const uint64_t Address = memory::addressOf(Where);
  if (!memory::isDeviceAddress(Address))
    return stream::admitHostAccess(Address, Context);
  explain(Address, Context);
  return false;
}

} // namespace

void installSegfaultHandler() {
  [[maybe_unused]] static const bool IsInstalled = (platform::catchFaults(onFault), true);
  stream::interceptHostCalls();
}

} // namespace waste::api
