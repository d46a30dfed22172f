// Findings in the form that scripts and CTest read from compute-sanitizer.
#pragma once

#include "devrt/base/report/Log.h"
#include "driver/standins/Tool.h"

#include <fstream>

namespace waste::standin {

class SanitizerLog {
public:
  explicit SanitizerLog(const Arguments &Given);

  /// Puts the prefix before each line.
  void print(const std::string &Lines);
  void printFinding(const report::Finding &Found);
  void printSummary(std::span<const report::LogEntry> Entries);

  uint64_t countErrors(std::span<const report::LogEntry> Entries) const;

private:
  bool isWanted(const report::Finding &Found) const;

  const Arguments &Given;
  const std::string Tool;
  std::ofstream File;
  unsigned Printed = 0, Withheld = 0;
};

} // namespace waste::standin
