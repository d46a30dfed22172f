// The log of a run's findings, and its effect on the exit status.
#include "devrt/report/Finding.h"

#include "devrt/options/Options.h"
#include "devrt/report/TextPrinter.h"

#include <cstdio>
#include <cstdlib>
#include <map>
#include <mutex>
#include <string_view>
#include <tuple>
#include <unistd.h>

namespace waste::report {
namespace {

struct Printed {
  Location Place;
  uint64_t Repeats = 0;
};

struct Log {
  std::mutex Lock;
  /// By file, line and kind. Where the file is not known, the headline stands in for it.
  std::map<std::tuple<std::string, uint32_t, Kind>, Printed, std::less<>> Findings;
  bool GpuHidesAFault = false;
  pid_t Process = 0; ///< A forked child does not answer for its parent's faults.
};

Log &theLog() {
  static Log &TheLog = *new Log;
  return TheLog;
}

void print(const std::string &Text) { std::fwrite(Text.data(), 1, Text.size(), stderr); }

void closeLog(int Status, void * /*Unused*/) {
  Log &State = theLog();
  if (State.Process != getpid())
    return;
  std::unique_lock Guard(State.Lock);
  for (const auto &[Key, First] : State.Findings)
    if (First.Repeats != 0)
      print(formatRepeats(std::get<Kind>(Key), First.Place, First.Repeats));
  const bool MustFail = Status == 0 && State.GpuHidesAFault;
  Guard.unlock();
  // glibc lets a handler call exit: it runs the remaining handlers and uses the new status.
  if (MustFail)
    std::exit(runOptions().ErrorExitCode);
}

/// Runs before the program's own constructors, so a bad option stops it before it starts, and the
/// log closes after its destructors.
[[gnu::constructor]] void openLog() {
  runOptions();
  on_exit(closeLog, nullptr);
}

} // namespace

void submit(const Finding &Found) {
  // Without lines, a loop could give a new headline on every turn.
  constexpr size_t MostWithoutLines = 20;
  Log &State = theLog();
  const std::lock_guard Guard(State.Lock);
  State.Process = getpid();
  State.GpuHidesAFault |= !Found.GpuReports;
  const bool ByHeadline = Found.Place.File.empty() && State.Findings.size() < MostWithoutLines;
  const std::string &Name = ByHeadline ? Found.Text : Found.Place.File;
  auto [Entry, IsNew] =
      State.Findings.try_emplace({Name, Found.Place.Line, Found.What}, Printed{Found.Place});
  if (IsNew)
    print(formatFinding(Found));
  else
    ++Entry->second.Repeats;
}

bool countIfRepeat(Kind What, const char *File, uint32_t Line) {
  Log &State = theLog();
  const std::lock_guard Guard(State.Lock);
  const auto Entry =
      State.Findings.find(std::tuple(std::string_view(File ? File : ""), Line, What));
  if (Entry == State.Findings.end())
    return false;
  ++Entry->second.Repeats;
  return true;
}

void printError(const std::string &Text) { print("wastecc: error: " + Text + "\n"); }

} // namespace waste::report
