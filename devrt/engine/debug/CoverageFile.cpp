// Adds a run's counts to a .gcda file. The compiler knows the format, and has laid the file out.
#include "devrt/base/abi/KernelABI.h"
#include "devrt/base/platform/Files.h"
#include "devrt/base/report/Finding.h"

#include <cerrno>
#include <cstring>
#include <filesystem>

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

bool isOfSameBuild(std::string_view Earlier, std::string_view Blank) {
  constexpr size_t UpToStamp = 12;
  return Earlier.size() == Blank.size() && Earlier.starts_with(Blank.substr(0, UpToStamp));
}

} // namespace

extern "C" void __wasteSaveCoverage(const char *Name, const char *Blank, uint64_t Size,
                                    const uint64_t *Counters, const uint32_t *Offsets,
                                    uint64_t Count) {
  const fs::path Path = relocated(Name);
  std::error_code Ignored;
  fs::create_directories(Path.parent_path(), Ignored);
  const bool IsSaved = platform::updateFile(Path, [&](std::string &Contents) {
    if (!isOfSameBuild(Contents, {Blank, Size}))
      Contents.assign(Blank, Size);
    for (uint64_t I = 0; I < Count; ++I) {
      uint64_t Sum = 0;
      std::memcpy(&Sum, &Contents[Offsets[I]], sizeof Sum);
      Sum += Counters[I];
      std::memcpy(&Contents[Offsets[I]], &Sum, sizeof Sum);
    }
  });
  if (!IsSaved)
    report::printError("cannot write the coverage data '" + Path.native() +
                       "': " + std::strerror(errno));
}

} // namespace waste::debug
