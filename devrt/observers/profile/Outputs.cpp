#include "devrt/observers/profile/Outputs.h"

#include "devrt/base/report/OutputFile.h"
#include "devrt/observers/profile/Documents.h"
#include "devrt/observers/profile/Summary.h"

#include <cstdio>

namespace waste::profile {
namespace {

struct Files {
  report::OutputFile Trace{runOptions().TimelineFile, "timeline"};
  std::vector<report::OutputFile> Profiles;
};

Files &files() {
  static Files &TheFiles = *new Files;
  return TheFiles;
}

} // namespace

void nameOutputs() {
  Files &Named = files();
  for (const std::string &Name : runOptions().ProfileFiles)
    Named.Profiles.emplace_back(Name, "profile");
}

bool writeOutputs(std::span<const report::LogEntry> Findings) {
  const auto &[Trace, Profiles] = files();
  bool AreSaved = Trace.path().empty() || Trace.write(formatTrace(timelineSoFar()));
  if (!runOptions().Profiles)
    return AreSaved;
  const std::vector<KernelCounts> Kernels = profileSoFar();
  std::fputs(formatSummary(Kernels).c_str(), stderr);
  for (const report::OutputFile &File : Profiles)
    AreSaved &=
        File.write(File.path().ends_with(".html") ? formatPage(Kernels, Findings, timelineSoFar())
                                                  : formatCounts(Kernels));
  return AreSaved;
}

} // namespace waste::profile
