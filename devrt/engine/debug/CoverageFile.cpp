// Adds a run's counts to a .gcda file. The compiler knows the format, and has laid the file out.
#include "devrt/base/abi/KernelABI.h"
#include "devrt/base/report/Finding.h"

#include <cerrno>
#include <cstring>
#include <fcntl.h>
#include <filesystem>
#include <sys/file.h>
#include <unistd.h>

namespace waste::debug {
namespace {

namespace fs = std::filesystem;

/// As in a program that GCC built, GCOV_PREFIX replaces the first GCOV_PREFIX_STRIP folders.
fs::path relocated(const fs::path &Path) {
  const char *Prefix = std::getenv("GCOV_PREFIX"), *Strip = std::getenv("GCOV_PREFIX_STRIP");
  int Skipped = Strip ? std::atoi(Strip) : 0;
  fs::path Result = Prefix && *Prefix ? Prefix : Skipped > 0 ? "." : "/";
  for (const fs::path &Folder : Path.parent_path().relative_path())
    if (Skipped-- <= 0)
      Result /= Folder;
  return Result / Path.filename();
}

/// The counts of another build of the source are dropped.
std::string earlierCounts(int File, std::string_view Blank) {
  constexpr size_t UpToStamp = 12;
  std::string Found(Blank.size() + 1, '\0');
  const bool Fits = read(File, Found.data(), Found.size()) == std::ssize(Blank) &&
                    Found.starts_with(Blank.substr(0, UpToStamp));
  return Fits ? Found.substr(0, Blank.size()) : std::string(Blank);
}

} // namespace

extern "C" void __wasteSaveCoverage(const char *Name, const char *Blank, uint64_t Size,
                                    const uint64_t *Counters, const uint32_t *Offsets,
                                    uint64_t Count) {
  const fs::path Path = relocated(Name);
  std::error_code Ignored;
  fs::create_directories(Path.parent_path(), Ignored);
  const int File = open(Path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  bool IsSaved = false;
  if (File >= 0) {
    flock(File, LOCK_EX);
    std::string Contents = earlierCounts(File, {Blank, Size});
    for (uint64_t I = 0; I < Count; ++I) {
      uint64_t Sum = 0;
      std::memcpy(&Sum, &Contents[Offsets[I]], sizeof Sum);
      Sum += Counters[I];
      std::memcpy(&Contents[Offsets[I]], &Sum, sizeof Sum);
    }
    IsSaved = pwrite(File, Contents.data(), Size, 0) == std::ssize(Contents) &&
              ftruncate(File, std::ssize(Contents)) == 0;
  }
  if (!IsSaved)
    report::printError("cannot write the coverage data '" + Path.native() +
                       "': " + std::strerror(errno));
  if (File >= 0)
    close(File);
}

} // namespace waste::debug
