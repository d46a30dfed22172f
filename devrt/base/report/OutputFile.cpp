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
    : Path(Name), Purpose(Purpose) {
  if (Path.empty())
    return;
  if (const size_t Mark = Path.rfind("%p"); Mark != std::string::npos)
    Path.replace(Mark, 2, std::to_string(platform::processId()));
  std::error_code Ignored;
  // The program may change its folder.
  Path = fs::absolute(Path, Ignored);
  const fs::file_status Status = fs::symlink_status(Path, Ignored);
  IsReplaceable = !fs::exists(Status) || fs::is_regular_file(Status);
}

bool OutputFile::write(const std::string &Contents) const {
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
