// The log of a run's findings, and its effect on the exit status.
#pragma once

#include "devrt/base/report/Finding.h"

#include <span>

namespace waste::report {

/// The first finding of a kind at a line.
struct LogEntry {
  Finding First;
  uint64_t Count = 1;
};

/// Prints a shortcoming of wastecc's own that does not stop the program.
void printWarning(const std::string &Text);

/// The text of all that has come up since the last call and would fail the run, which it then does
/// not. Findings that were printed already are printed again when they recur.
std::string takeFailures();

/// What else a run must not lose, however it ends.
struct OtherOutputs {
  void (*FlushPrintf)();
  /// Returns false if a file cannot be written.
  bool (*Write)(std::span<const LogEntry> Findings);
};

/// Ends the process if the report file cannot be written.
void openLog(const OtherOutputs &Others);

/// Prints the counts of repeats and completes the report and the other outputs. Returns the status
/// with which a program that means to exit with Status must exit.
int closeLog(int Status);

/// Writes what the program has printed and closes the log, for a process that will not get to exit.
int flushRun(int Status);

/// Does that and ends the process at once, whatever its threads are doing.
[[noreturn]] void abortRun(int Status);

} // namespace waste::report
