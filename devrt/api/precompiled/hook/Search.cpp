#include "devrt/api/precompiled/hook/Search.h"

#include "devrt/api/precompiled/hook/Files.h"

#include <algorithm>
#include <climits>
#include <cstdio>
#include <cstring>

namespace waste::hook {
namespace {

using binary::ElfFile;

/// What our libraries and LLVM need, and whose later releases only add to them.
constexpr std::string_view SharedLibraries[] = {"libstdc++.so.6",   "libgcc_s.so.1",
                                                "libgfortran.so.5", "libzstd.so.1",
                                                "liblz4.so.1",      "libz.so.1"};

int lengthOf(std::string_view Text) { return static_cast<int>(Text.size()); }

/// Takes the text before the first Separator off Text.
std::string_view takeUpTo(std::string_view &Text, std::string_view Separator) {
  const std::string_view Start(Text.data(), std::min(Text.find(Separator), Text.size()));
  Text.remove_prefix(Start.size());
  return Start;
}

std::string_view searchPathOf(const ElfFile &File) {
  const std::string_view Table = File.section(".dynamic"), Names = File.section(".dynstr");
  for (const Elf64_Dyn &Entry : std::span(reinterpret_cast<const Elf64_Dyn *>(Table.data()),
                                          Table.size() / sizeof(Elf64_Dyn)))
    if ((Entry.d_tag == DT_RPATH || Entry.d_tag == DT_RUNPATH) && Entry.d_un.d_val < Names.size())
      return &Names[Entry.d_un.d_val];
  return "";
}

/// Looks in the folders that the program's file names.
const char *findProgramsCopy(const char *Name) {
  const MappedFile Program(ProgramFile);
  const char *ProgramPath = realPath(ProgramFile);
  for (std::string_view Rest = searchPathOf(Program.contents()); ProgramPath && !Rest.empty();
       Rest.remove_prefix(Rest.empty() ? 0 : 1)) {
    std::string_view Folder = takeUpTo(Rest, ":"), Origin;
    for (const std::string_view Variable : {"$ORIGIN", "${ORIGIN}"})
      if (Folder.starts_with(Variable)) {
        Folder.remove_prefix(Variable.size());
        Origin = {ProgramPath, nameIn(ProgramPath)};
      }
    char Path[PATH_MAX];
    // NOLINTBEGIN(bugprone-suspicious-stringview-data-usage)
    std::snprintf(Path, sizeof Path, "%.*s%.*s/%s", lengthOf(Origin), Origin.data(),
                  lengthOf(Folder), Folder.data(), Name);
    // NOLINTEND(bugprone-suspicious-stringview-data-usage)
    if (const char *Found = realPath(Path))
      return Found;
  }
  return nullptr;
}

/// A release that adds symbols adds a version for them. 0 for a file that is not a library.
size_t recencyOf(const char *Path) {
  const MappedFile Library(Path);
  const ElfFile File = Library.contents();
  return File.section(".dynamic").empty() ? 0 : 1 + File.section(".gnu.version_d").size();
}

} // namespace

// The toolkit's compat folder has a link for each name. That leaves NVRTC alone: NVIDIA's needs no
// GPU, and makes real PTX.
const char *findStandIn(const char *Name) {
  if (const std::string_view File = nameIn(Name); !File.starts_with("libcu") &&
                                                  !File.starts_with("libnccl") &&
                                                  !File.starts_with("libnvidia-ml"))
    return nullptr;
  // A link such as libcudart.so leads to a name with the release in it.
  const char *Real = nameIn(Name) != Name ? realPath(Name) : nullptr;
  std::string_view Version = nameIn(Real && std::strstr(nameIn(Real), ".so.") ? Real : Name);
  std::string_view Stem = takeUpTo(Version, ".so");
  // A wheel that bundles a library puts a hash in its name.
  if (const size_t Dash = Stem.rfind('-');
      Dash != Stem.npos && Stem.find_first_not_of("0123456789abcdef", Dash + 1) == Stem.npos)
    Stem.remove_suffix(Stem.size() - Dash);
  // The driver's file is named for its own release, and not for its soname.
  if (Stem == "libcuda" || Stem == "libnvidia-ml")
    Version = ".so";
  // libcufft.so.11.4.1.4 is libcufft.so.11, but libcufft.so.9 is not libcufft.so.
  while (!Version.empty()) {
    char Link[PATH_MAX];
    // NOLINTBEGIN(bugprone-suspicious-stringview-data-usage)
    std::snprintf(Link, sizeof Link, "../compat/%.*s%.*s", lengthOf(Stem), Stem.data(),
                  lengthOf(Version), Version.data());
    // NOLINTEND(bugprone-suspicious-stringview-data-usage)
    if (const char *Ours = realPath(ownFile(Link)))
      return Ours;
    Version.remove_suffix(Version.size() - Version.rfind('.'));
    if (Version == ".so")
      break;
  }
  return nullptr;
}

const char *findOwnLibrary(const char *Name, bool IsLastResort) {
  const std::string_view File = nameIn(Name);
  const bool IsDependency = File.starts_with("libomp.so") || File.starts_with("libsleef.so.");
  if (File.starts_with("libwastecc_") || (IsDependency && IsLastResort && !realPath(Name)))
    if (const char *Ours = ownFile(nameIn(Name)); realPath(Ours))
      return Ours;
  return nullptr;
}

const char *findNewestCopy(const char *Found, bool IsSystems) {
  const char *Name = nameIn(Found);
  if (std::ranges::find(SharedLibraries, Name) == std::end(SharedLibraries))
    return Found;
  size_t Best = recencyOf(Found);
  if (Best == 0)
    return Found;
  if (const char *Programs = findProgramsCopy(Name))
    if (const size_t Recency = recencyOf(Programs); Recency + (IsSystems ? 1 : 0) > Best) {
      Found = Programs;
      Best = Recency;
    }
  char Systems[PATH_MAX];
  std::snprintf(Systems, sizeof Systems, WASTE_SYSTEM_LIBRARIES "/%s", Name);
  return recencyOf(Systems) > Best ? realPath(Systems) : Found;
}

} // namespace waste::hook
