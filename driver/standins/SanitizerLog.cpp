#include "driver/standins/SanitizerLog.h"

#include "devrt/base/report/TextPrinter.h"
#include "devrt/base/report/Wording.h"

#include <cstdio>
#include <cstring>
#include <iostream>
#include <sstream>
#include <unistd.h>

namespace waste::standin {
namespace {

using report::Kind, report::counted;

constexpr unsigned UsualPrintLimit = 100;

std::string expandFileName(std::string_view Pattern) {
  std::string Name;
  for (size_t Mark = 0; (Mark = Pattern.find('%')) != Pattern.npos;) {
    Name += Pattern.substr(0, Mark);
    Pattern.remove_prefix(Mark + 1);
    size_t Last = 0;
    if (Pattern.starts_with('%')) {
      Name += '%';
    } else if (Pattern.starts_with('p')) {
      Name += std::to_string(getpid());
    } else if (Pattern.starts_with("q{") && (Last = Pattern.find('}')) != Pattern.npos) {
      const char *Value = std::getenv(std::string(Pattern.substr(2, Last - 2)).c_str());
      Name += Value ? Value : "";
    } else {
      throw Failure(EXIT_FAILURE, "in '--log-file', '%' starts only %p, %q{VARIABLE} or %%");
    }
    Pattern.remove_prefix(Last + 1);
  }
  return Name.append(Pattern);
}

struct Leak {
  unsigned long long Allocations = 1, Bytes = 0;
};

/// From either wording of memory::reportLeaks.
Leak leakOf(const report::Finding &Found) {
  Leak Total;
  if (std::sscanf(Found.Text.c_str(), "%llu allocations of %llu", &Total.Allocations,
                  &Total.Bytes) == 0)
    std::sscanf(Found.Text.c_str(), "%*s %llu-byte", &Total.Bytes);
  return Total;
}

/// CTest counts a defect for each line that starts with a capital, and sorts them by these words.
std::string headlineOf(const report::Finding &Found) {
  const std::string Severity = Found.IsWarning ? "Warning: " : "Error: ";
  const std::string Place =
      Found.Place.File.empty() ? ""
                               : " at " + Found.Place.File + ":" + std::to_string(Found.Place.Line);
  switch (Found.What) {
  case Kind::OutOfBounds:
  case Kind::UseAfterFree:
  case Kind::Misaligned:
  case Kind::HostPointerOnDevice:
  case Kind::ReadOnly:
    return "Invalid memory access" + Place;
  case Kind::Leak:
    return "Leaked " + std::to_string(leakOf(Found).Bytes) + " bytes" +
           (Place.empty() ? " at an unknown line" : Place);
  case Kind::Race:
    return Severity + "Race reported" + Place;
  case Kind::Uninitialized:
    return "Uninitialized memory read" + Place;
  case Kind::BarrierDivergence:
  case Kind::WarpMask:
    return "Barrier error detected" + Place;
  default:
    return Severity + std::string(infoOf(Found.What).Description) + Place;
  }
}

std::string indented(const std::string &Text) {
  std::string Result;
  std::istringstream Lines(Text);
  for (std::string Line; std::getline(Lines, Line);)
    Result += "    " + Line + "\n";
  return Result;
}

} // namespace

SanitizerLog::SanitizerLog(const Arguments &Given)
    : Given(Given), Tool(Given.text("tool", "memcheck")) {
  if (!Given.has("log-file"))
    return;
  const std::string Name = expandFileName(Given.text("log-file"));
  File.open(Name);
  if (!File)
    throw Failure(EXIT_FAILURE, "cannot write the log '" + Name + "': " + std::strerror(errno));
}

void SanitizerLog::print(const std::string &Lines) {
  std::ostream &Out = File.is_open() ? File : std::cout;
  std::istringstream Stream(Lines);
  for (std::string Line; std::getline(Stream, Line);)
    Out << Given.text("prefix", "=========") << (Line.empty() ? "" : " ") << Line << '\n';
  if (!Out.flush())
    throw Failure(EXIT_FAILURE, "cannot write the log");
}

bool SanitizerLog::isWanted(const report::Finding &Found) const {
  const std::string Level = Given.text("print-level", "warn");
  if (Found.IsWarning && (Level == "error" || Level == "fatal"))
    return false;
  switch (Found.What) {
  case Kind::BadCopy:
  case Kind::BadLaunch:
  case Kind::BadArgument:
  case Kind::InvalidFree:
    return !Found.GpuReports || Given.text("report-api-errors") != "no";
  // They come with the check that --track-stream-ordered-races needs.
  case Kind::BarrierDivergence:
  case Kind::WarpMask:
    return Tool != "memcheck";
  default:
    return true;
  }
}

void SanitizerLog::printFinding(const report::Finding &Found) {
  if (!isWanted(Found))
    return;
  if (const unsigned Limit = Given.number("print-limit", UsualPrintLimit);
      Limit != 0 && Printed == Limit) {
    ++Withheld;
    return;
  }
  ++Printed;
  print(headlineOf(Found) + "\n" + indented(report::formatFinding(Found)) + "\n");
}

uint64_t SanitizerLog::countErrors(std::span<const report::LogEntry> Entries) const {
  uint64_t Errors = 0;
  for (const auto &[Found, Count] : Entries)
    if (isWanted(Found) && !Found.IsWarning)
      Errors += Tool == "racecheck"        ? 1
                : Found.What == Kind::Leak ? leakOf(Found).Allocations
                                           : Count;
  return Errors;
}

void SanitizerLog::printSummary(std::span<const report::LogEntry> Entries) {
  const uint64_t Errors = countErrors(Entries);
  if (Tool == "memcheck" && Given.text("leak-check") == "full") {
    Leak Total{0, 0};
    for (const auto &[Found, Count] : Entries)
      if (Found.What == Kind::Leak) {
        Total.Allocations += leakOf(Found).Allocations;
        Total.Bytes += leakOf(Found).Bytes;
      }
    print("LEAK SUMMARY: " + std::to_string(Total.Bytes) + " bytes leaked in " +
          counted(Total.Allocations, "allocation"));
  }
  if (Withheld != 0)
    print("--print-limit leaves out " + counted(Withheld, "report"));
  if (Tool == "racecheck")
    print("RACECHECK SUMMARY: " + counted(Printed, "hazard") + " displayed (" +
          counted(Errors, "error") + ", " + counted(Printed + Withheld - Errors, "warning") + ")");
  else
    print("ERROR SUMMARY: " + counted(Errors, "error"));
}

} // namespace waste::standin
