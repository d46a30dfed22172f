// Collects the findings of a program and of all that it starts, as they come.
#pragma once

#include "devrt/base/report/Log.h"

#include <filesystem>
#include <map>
#include <vector>

namespace waste::standin {

class RelayedFindings {
public:
  /// Programs that this process starts from now on report here.
  RelayedFindings();
  RelayedFindings(const RelayedFindings &) = delete;
  RelayedFindings &operator=(const RelayedFindings &) = delete;
  ~RelayedFindings();

  /// Passes over the other processes.
  void keepTo(int Process) { OnlyProcess = std::to_string(Process); }

  /// Reads the reports again, and gives what is new in them.
  std::vector<report::Finding> takeNew();

  /// As last read.
  std::vector<report::LogEntry> all() const;
  bool hasRuntimeStarted() const { return !ByProcess.empty(); }

private:
  struct Report {
    std::vector<report::LogEntry> Entries;
    bool IsComplete = false;
  };

  std::filesystem::path Folder;
  std::string OnlyProcess;
  std::map<std::string, Report> ByProcess;
};

} // namespace waste::standin
