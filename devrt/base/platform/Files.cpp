#include "devrt/base/platform/Files.h"

#include <cerrno>
#include <cstdlib>
#include <fcntl.h>
#include <filesystem>
#include <fnmatch.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace waste::platform {

bool mayWrite(const std::string &Path) { return access(Path.c_str(), W_OK) == 0; }

bool matchesGlob(const std::string &Glob, const std::string &Text) {
  return fnmatch(Glob.c_str(), Text.c_str(), 0) == 0;
}

std::string makeTemporaryFolder(const std::string &Prefix) {
  std::string Pattern = std::filesystem::temp_directory_path() / (Prefix + "XXXXXX");
  if (!mkdtemp(Pattern.data()))
    throw std::system_error(errno, std::generic_category(), "cannot make " + Pattern);
  return Pattern;
}

/// Empty if it cannot be read.
static std::string contentsOf(int File) {
  struct stat Status{};
  std::string Contents(fstat(File, &Status) == 0 ? Status.st_size : 0, '\0');
  return read(File, Contents.data(), Contents.size()) == std::ssize(Contents) ? Contents : "";
}

bool updateFile(const std::string &Path, const std::function<void(std::string &)> &Change) {
  const int File = open(Path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (File < 0)
    return false;
  flock(File, LOCK_EX);
  std::string Contents = contentsOf(File);
  Change(Contents);
  const bool IsSaved = pwrite(File, Contents.data(), Contents.size(), 0) == std::ssize(Contents) &&
                       ftruncate(File, std::ssize(Contents)) == 0;
  const int Problem = errno;
  close(File);
  errno = Problem;
  return IsSaved;
}

bool seizeStream(std::FILE *Stream) { return ftrylockfile(Stream) == 0; }

} // namespace waste::platform
