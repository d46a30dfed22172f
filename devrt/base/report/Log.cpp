#include "devrt/base/report/Log.h"

#include "devrt/base/platform/Files.h"
#include "devrt/base/platform/Process.h"
#include "devrt/base/platform/Terminal.h"
#include "devrt/base/report/Relay.h"
#include "devrt/base/report/Repeats.h"
#include "devrt/base/report/ReportFile.h"
#include "devrt/base/report/StatusLine.h"
#include "devrt/base/report/TextPrinter.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <string_view>
#include <utility>

/// cuda_gdb.py has a breakpoint here, which is called once a finding is printed.
extern "C" [[gnu::noinline, gnu::visibility("default")]] void __wasteDebugFinding() {
  asm volatile("nop" ::: "memory");
}

namespace waste::report {
namespace {

std::string relayedReport() {
  const char *Folder = std::getenv(RelayVariable);
  return Folder ? std::string(Folder) + "/%p.json" : "";
}

struct Log {
  std::mutex Lock;
  std::vector<LogEntry> Entries;
  /// One for each entry. Where the file is not known, the headline stands in for it.
  RepeatTable Repeated;
  std::string Failures; ///< Why the run must fail.
  /// A forked child does not answer for its parent's faults.
  platform::ProcessId Process = platform::processId();
  ReportFile File{runOptions().ReportFile};
  ReportFile Relay{relayedReport()};
  bool IsRelayed = !relayedReport().empty();
  OtherOutputs Others{};
};

Log &theLog() {
  static Log &TheLog = *new Log;
  return TheLog;
}

void print(const std::string &Text) {
  eraseStatus();
  std::fwrite(Text.data(), 1, Text.size(), stderr);
}

Colors colorsOfStderr() {
  const char *Refusal = std::getenv("NO_COLOR");
  const bool IsWelcome = platform::hasTerminal() && (!Refusal || *Refusal == '\0');
  return IsWelcome ? Colors::On : Colors::Off;
}

bool isWanted(Kind What) {
  const uint8_t Needed = infoOf(What).NeededCheck;
  return (runOptions().Checks & Needed) == Needed;
}

bool isSuppressed(const Finding &Found) {
  return std::ranges::any_of(runOptions().Suppressions, [&](const Suppression &Rule) {
    return Rule.covers(infoOf(Found.What).Name, Found.Place.File, Found.Place.Line, Found.Text);
  });
}

/// A correct program may provoke these, to see that it copes with the error.
bool isProgramsOwnAffair(const Finding &Found) {
  switch (Found.What) {
  case Kind::Assert:
  case Kind::Trap:
  case Kind::BadLaunch:
  case Kind::BadArgument:
  case Kind::BadCopy:
    return Found.GpuReports;
  case Kind::InvalidFree:
  case Kind::UseAfterFree:
    return Found.IsRefusedCall;
  default:
    return false;
  }
}

bool failsTheRun(const Finding &Found) {
  // Whoever relays the findings judges them, but a kernel that did not run is wastecc's failure.
  if (theLog().IsRelayed)
    return Found.What == Kind::CannotRun;
  const RunOptions &Options = runOptions();
  return !Found.IsWarning &&
         (!isProgramsOwnAffair(Found) || Options.Checks == CheckAll || Options.SkipOnError);
}

void updateCounts(Log &State) {
  for (size_t I = 0; I < State.Entries.size(); ++I)
    State.Entries[I].Count = 1 + State.Repeated.all()[I].total();
}

/// Returns whether it was printed.
bool record(Log &State, const Finding &Found) {
  // Without lines, a loop could give a new headline on every turn.
  constexpr size_t MostWithoutLines = 20;
  const std::lock_guard Guard(State.Lock);
  State.Process = platform::processId();
  // One line of a framework launches many kernels, and each that cannot run has its own reason.
  const bool ByHeadline = Found.What == Kind::CannotRun ||
                          (Found.Place.File.empty() && State.Entries.size() < MostWithoutLines);
  const Likeness<std::string_view> Key{Found.Place.Line, Found.What, Found.IsWarning,
                                       ByHeadline ? Found.Text : Found.Place.File};
  Repeats *Alike = State.Repeated.find(Key);
  if (Alike) {
    Alike->countOne();
  } else {
    State.Entries.push_back({Found});
    Alike = &State.Repeated.add(Key);
  }
  const bool IsPrinted = !Alike->IsPrinted.exchange(true);
  if (failsTheRun(Found) && (IsPrinted || State.Failures.empty()))
    State.Failures += formatFinding(Found, Colors::Off);
  if (!IsPrinted)
    return false;
  updateCounts(State);
  if (!State.IsRelayed || !State.Relay.update(State.Entries))
    print(formatFinding(Found, colorsOfStderr()));
  State.File.update(State.Entries);
  return true;
}

} // namespace

void openLog(const OtherOutputs &Others) {
  theLog().Others = Others;
  if (!theLog().File.update({}) || !theLog().Relay.update({}))
    std::_Exit(EXIT_FAILURE);
}

int closeLog(int Status) {
  Log &State = theLog();
  if (State.Process != platform::processId())
    return Status;
  const std::lock_guard Guard(State.Lock);
  eraseStatus();
  updateCounts(State);
  for (const auto &[First, Count] : State.Entries)
    if (Count > 1 && !State.IsRelayed)
      print(formatRepeats(First.What, First.Place, Count - 1, colorsOfStderr()));
  bool IsSaved = State.File.finish(State.Entries);
  IsSaved &= State.Relay.finish(State.Entries);
  IsSaved &= State.Others.Write(State.Entries);
  if (Status != 0)
    return Status;
  if (!State.Failures.empty())
    return runOptions().ErrorExitCode;
  return IsSaved ? EXIT_SUCCESS : EXIT_FAILURE;
}

int flushRun(int Status) {
  // A second thread that gets here waits for the first to end the process.
  static std::mutex OnlyOne;
  OnlyOne.lock();
  // Another thread may be blocked while it holds the stream.
  if (platform::seizeStream(stdout)) {
    theLog().Others.FlushPrintf();
    std::fflush(stdout);
  }
  return closeLog(Status);
}

void abortRun(int Status) { std::_Exit(flushRun(Status)); }

void submit(const Finding &Found) {
  if (!isWanted(Found.What) || isSuppressed(Found))
    return;
  if (record(theLog(), Found))
    __wasteDebugFinding();
  if (runOptions().QuitOnError && !Found.IsWarning && Found.What != Kind::Timeout)
    abortRun(runOptions().ErrorExitCode);
}

bool countIfRepeat(Kind What, const char *File, uint32_t Line, bool IsWarning) {
  if (!isWanted(What))
    return true;
  Repeats *Alike = theLog().Repeated.find({Line, What, IsWarning, File ? File : ""});
  if (!Alike || !Alike->IsPrinted)
    return false;
  Alike->countOne();
  return true;
}

void printWarning(const std::string &Text) { print("wastecc: warning: " + Text + "\n"); }

void printError(const std::string &Text) { print("wastecc: error: " + Text + "\n"); }

void failRun(const std::string &Text) {
  printError(Text);
  Log &State = theLog();
  const std::lock_guard Guard(State.Lock);
  State.Process = platform::processId();
  State.Failures += "wastecc: error: " + Text + "\n";
}

std::string takeFailures() {
  Log &State = theLog();
  const std::lock_guard Guard(State.Lock);
  for (Repeats &Each : State.Repeated.all())
    Each.IsPrinted = false;
  std::string Failures = std::exchange(State.Failures, {});
  return State.Process == platform::processId() ? Failures : "";
}

} // namespace waste::report
