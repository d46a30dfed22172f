// What the runtime does before a program starts, and after it ends.
#include "devrt/base/platform/Process.h"
#include "devrt/api/common/EntryPoint.h"
#include "devrt/base/cpu/Cpu.h"
#include "devrt/base/options/Options.h"
#include "devrt/base/platform/Pages.h"
#include "devrt/base/report/Log.h"
#include "devrt/base/report/Timeout.h"
#include "devrt/core/graph/GraphMemory.h"
#include "devrt/core/stream/HostCalls.h"
#include "devrt/core/stream/Scheduler.h"
#include "devrt/engine/exec/Launch.h"
#include "devrt/memory/Leaks.h"
#include "devrt/memory/Memory.h"
#include "devrt/observers/profile/Outputs.h"

#include <cstdlib>

namespace waste::api {
namespace {

platform::ProcessId StartedProcess;

void finishRun(int Status) {
  stream::Scheduler::finishRun();
  // A forked child does not answer for its parent's memory.
  if (platform::processId() == StartedProcess) {
    memory::verifyAllPadding();
    // A program that gives up is not expected to tidy up.
    if (Status == 0 && (runOptions().Checks & CheckLeak) != 0)
      memory::reportLeaks(graph::idleSlabs());
  }
  // The remaining handlers still run, and the new status counts.
  if (const int Final = report::closeLog(Status); Final != Status)
    std::exit(Final);
}

/// Runs before the program's own constructors, so a bad option stops it before it starts, and the
/// run finishes after its destructors.
[[gnu::constructor]] void startRun() {
  const RunOptions &Options = runOptions();
  StartedProcess = platform::processId();
  IsWatchingCalls = Options.Trace || Options.SkipOnError;
  profile::nameOutputs();
  report::openLog({exec::flushPrintf, profile::writeOutputs});
  if (platform::systemPageSize() != cpu::PageSize) {
    report::printError("this system's pages are " + std::to_string(platform::systemPageSize()) +
                       " bytes, and only " + std::to_string(cpu::PageSize) + " is supported");
    std::_Exit(EXIT_FAILURE);
  }
  if (Options.TimeoutSeconds != 0)
    report::startTimeout(Options.TimeoutSeconds);
  stream::interceptHostCalls();
  platform::onExit(finishRun);
}

} // namespace
} // namespace waste::api
