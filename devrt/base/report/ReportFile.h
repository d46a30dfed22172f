// The file that --report names.
#pragma once

#include "devrt/base/report/Log.h"
#include "devrt/base/report/OutputFile.h"

#include <span>
#include <string>

namespace waste::report {

std::string formatJson(std::span<const LogEntry> Entries, bool IsComplete);
std::string formatSarif(std::span<const LogEntry> Entries, bool IsComplete);

/// The file is replaced whole at each new finding, so a program that crashes leaves a valid one.
/// The functions say why if they fail.
class ReportFile {
public:
  /// An empty Name names no file.
  explicit ReportFile(const std::string &Name) : File(Name, "report") {}

  bool update(std::span<const LogEntry> Entries) const;
  bool finish(std::span<const LogEntry> Entries) const;

private:
  bool write(std::span<const LogEntry> Entries, bool IsComplete) const;

  OutputFile File;
};

} // namespace waste::report
