#include "devrt/libraries/LibraryCall.h"

#include "devrt/api/common/Contexts.h"
#include "devrt/api/common/Handles.h"
#include "devrt/base/cpu/GpuFloatState.h"
#include "devrt/base/platform/Libraries.h"
#include "devrt/base/report/HostFinding.h"
#include "devrt/base/report/Wording.h"
#include "devrt/core/stream/Submit.h"
#include "devrt/memory/Copy.h"
#include "devrt/memory/Memory.h"
#include "devrt/observers/check/Contents.h"

namespace waste::libraries {
namespace {

void onTeamAsOnGpu(const std::function<void()> &Work) {
  if (cpu::teamsInheritFloatState())
    return computeAsOnGpu(Work);
  static thread_local std::optional<cpu::GpuFloatState> AsOnGpu;
#pragma omp parallel num_threads(workerCount())
  AsOnGpu.emplace();
  Work();
#pragma omp parallel num_threads(workerCount())
  AsOnGpu.reset();
}

} // namespace

void computeAsOnGpu(const std::function<void()> &Work) {
  const cpu::GpuFloatState AsOnGpu;
  Work();
}

void *LibraryCall::operandRows(const char *Name, const void *Pointer, Rows Shape, Use How) {
  if (Shape.Size == 0 || Shape.Count == 0)
    return nullptr;
  const uint64_t Bytes = memory::spanOf({Shape.Pitch}, {Shape.Size, Shape.Count});
  const uint64_t Address = memory::addressOf(Pointer);
  if (const auto Range = memory::findRegion(Address);
      Range && memory::contains(*Range, Address, Bytes)) {
    Operands.push_back({Address, Shape.Pitch <= Shape.Size ? Rows{Bytes, 1, 0} : Shape, How});
    return Range->Memory + (Address - Range->Begin);
  }

  memory::Stray Why = memory::explainStray(Address, Bytes);
  const std::string Text = std::string(Routine) + (How == Use::Read ? " reads " : " writes ") +
                           report::counted(Bytes, "byte") + " of '" + Name + "' " + Why.Where;
  report::submitAt(site(), {Why.Kind, {}, Text, "", std::move(Why.Notes), /*GpuReports=*/false});
  // As in a kernel, a small overrun goes on.
  char *Padded = memory::findPadding(Address, Bytes);
  IsSound &= Padded != nullptr;
  return Padded;
}

void LibraryCall::reportBadArgument(const std::string &What) const {
  report::submitAt(site(), {report::Kind::BadArgument,
                            {},
                            Routine + (" is given " + What),
                            "",
                            {},
                            /*GpuReports=*/!Outer});
}

void LibraryCall::warnOfArgument(const std::string &What) const {
  report::submitAt(site(), {report::Kind::BadArgument,
                            {},
                            Routine + (" is given " + What),
                            "",
                            {},
                            /*GpuReports=*/false,
                            /*IsWarning=*/true});
}

void LibraryCall::reportDeadlock(std::string Text, std::vector<report::Note> Notes) const {
  report::submitAt(site(), {report::Kind::Deadlock,
                            {},
                            std::move(Text),
                            "",
                            std::move(Notes),
                            /*GpuReports=*/false});
}

report::Location LibraryCall::place() const { return site().locate(); }

LibraryCall LibraryCall::forItsWork() const {
  LibraryCall Inner(Routine, Stream);
  Inner.Outer = report::CallSite::here();
  return Inner;
}

void LibraryCall::tellChecks(const std::vector<Range> &Used) {
  if ((runOptions().Checks & (CheckInit | CheckSync)) == 0)
    return;
  for (const auto &[Address, Shape, How] : Used)
    for (uint64_t Row = 0; Row < Shape.Count; ++Row) {
      if (How != Use::Write)
        check::noteRead(Address + Row * Shape.Pitch, Shape.Size);
      if (How != Use::Read)
        check::noteWrite(Address + Row * Shape.Pitch, Shape.Size);
    }
}

bool LibraryCall::submit(std::function<void()> Work) {
  auto Watched = [Work = std::move(Work), Used = Operands, IsInner = Outer.has_value()] {
    tellChecks(Used);
    IsInner ? Work() : onTeamAsOnGpu(Work);
  };
  if (Outer && IsSound)
    Watched();
  if (Outer)
    return IsSound;
  if (api::provideContext() != cudaSuccess)
    return false;
  const stream::StreamRef Target = api::findStream(Stream);
  return IsSound && Target && api::checkDevice() == cudaSuccess &&
         stream::submitTask(Target, Routine, std::move(Watched)) == cudaSuccess;
}

bool LibraryCall::submitAndWait(std::function<void()> Work) {
  return submit(std::move(Work)) &&
         (Outer || stream::synchronize(api::findStream(Stream)) == cudaSuccess);
}

void sayUnsupported(const std::string &What) { api::unsupported(What); }

void sayFailed(const std::string &Why) { report::printError(Why); }

bool showWaiting(bool IsForOwnProcess) {
  if (std::atomic<exec::Pace> *Shown = stream::paceOfRunning())
    *Shown = IsForOwnProcess ? exec::Pace::Stuck : exec::Pace::Waiting;
  const std::atomic<bool> *IsCalledOff = stream::callOffOfRunning();
  return !IsCalledOff || !*IsCalledOff;
}

void *loadFunction(const std::string &Library, const std::string &Name, std::string &Problem) {
  return platform::loadFunction(Library, Name.c_str(), Problem);
}

bool isOnHost(const void *Pointer) {
  return Pointer && !memory::isDeviceAddress(memory::addressOf(Pointer));
}

unsigned threadCount() { return workerCount(); }

} // namespace waste::libraries
