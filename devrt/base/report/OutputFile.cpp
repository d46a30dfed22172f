#include "devrt/base/report/OutputFile.h"

#include "devrt/base/platform/Process.h"
#include "devrt/base/report/Finding.h"

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>

namespace waste::report {

namespace fs = std::filesystem;

OutputFile::OutputFile(const std::string &Name, const char *Purpose)
    : Pattern(Name), Purpose(Purpose) {
  if (Name.empty())
    return;
  std::error_code Ignored;
  // The program may change its folder.
  Pattern = fs::absolute(Name, Ignored);
  HasProcessId = Name.find("%p") != std::string::npos;
  const fs::file_status Status = fs::symlink_status(path(), Ignored);
  IsReplaceable = !fs::exists(Status) || fs::is_regular_file(Status);
}

std::string OutputFile::path() const {
  std::string Own = Pattern;
  if (HasProcessId)
    Own.replace(Own.rfind("%p"), 2, std::to_string(platform::processId()));
  return Own;
}

bool OutputFile::write(const std::string &Contents) const {
  const std::string Path = path();
  const std::string Draft =
      IsReplaceable ? Path + "." + std::to_string(platform::processId()) : Path;
  std::ofstream File(Draft);
  File << Contents;
  File.close();
  if (File && (!IsReplaceable || std::rename(Draft.c_str(), Path.c_str()) == 0))
    return true;
  printError("cannot write the " + std::string(Purpose) + " '" + Path +
             "': " + std::strerror(errno));
  if (IsReplaceable)
    std::remove(Draft.c_str());
  return false;
}

} // namespace waste::report
