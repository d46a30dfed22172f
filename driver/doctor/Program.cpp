// The dynamic loader is asked to trace the program, as ldd does, with our hook in place. So the
// libraries that it lists, and its complaints and the hook's, are those of a real start.
#include "driver/doctor/Program.h"

#include "devrt/core/binary/ElfFile.h"
#include "driver/ToolkitFolder.h"
#include "driver/doctor/Children.h"
#include "driver/doctor/Kernels.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Regex.h"

#include <cstring>
#include <set>
#include <sys/xattr.h>
#include <unistd.h>

using namespace llvm;
namespace fs = std::filesystem;

namespace waste::doctor {
namespace {

constexpr const char *OwnFile = "/proc/self/exe";

struct Header {
  uint16_t Machine = 0, Type = 0;
  std::string Loader;
  bool IsDynamic = false;
};

Header headerOf(const std::string &Path) {
  const auto File = MemoryBuffer::getFile(Path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  Elf64_Ehdr Start{};
  if (!File || (*File)->getBufferSize() < sizeof Start)
    return {};
  std::memcpy(&Start, (*File)->getBufferStart(), sizeof Start);
  if (Start.e_ident[EI_CLASS] != ELFCLASS64)
    return {};
  const binary::ElfFile Elf((*File)->getBuffer());
  return {Start.e_machine, Start.e_type, StringRef(Elf.section(".interp")).rtrim('\0').str(),
          Elf.symbols(SHT_DYNSYM).Symbols.size() > 1};
}

bool gainsPrivileges(const std::string &Path) {
  using fs::perms;
  return (fs::status(Path).permissions() & (perms::set_uid | perms::set_gid)) != perms::none ||
         getxattr(Path.c_str(), "security.capability", nullptr, 0) > 0;
}

/// Returns whether the loader will heed our environment, and so also a request to trace.
bool examineHeader(const std::string &Path, const Header &Own, Diagnosis &Result) {
  const Header Ours = headerOf(OwnFile);
  if (Own.Machine != Ours.Machine)
    Result.reject(Path + ": it is damaged, or for another kind of processor",
                  "build it for this machine");
  else if (Own.Type == ET_REL)
    Result.reject(Path + ": it is an object file", "link it, and name the program");
  else if (!Own.IsDynamic)
    Result.reject(Path + ": it is linked statically, so waste cannot reach its CUDA calls",
                  "link it without -static");
  else if (!Own.Loader.empty() &&
           (fs::path(Own.Loader).filename() != fs::path(Ours.Loader).filename() ||
            !fs::exists(Own.Loader)))
    Result.reject(Path + ": it needs the loader " + Own.Loader + ", and wastecc " + Ours.Loader,
                  "link it with this system's C library");
  else if (gainsPrivileges(Path))
    Result.reject(Path +
                      ": it is set-uid, set-gid or has capabilities, so the loader ignores waste",
                  "run a plain copy of it");
  else if (!Own.Loader.empty() && access(Path.c_str(), X_OK) != 0)
    Result.reject(Path + ": it is not executable", "chmod +x");
  else
    return true;
  return false;
}

bool isNvidias(StringRef Library) {
  return Regex("^lib" WASTE_NVIDIA_LIBRARIES "[.]so").match(Library);
}

/// These need no GPU.
bool isCompiler(StringRef Library) {
  return Regex("^libnv(rtc|JitLink|fatbin|ptxcompiler|ToolsExt)[.]").match(Library);
}

std::string remedyForMissing(const std::string &Library) {
  if (const fs::path Ours = toolkitFolder() / "lib64"; fs::exists(Ours / Library))
    return "for wastecc's, add " + Ours.native() + " to LD_LIBRARY_PATH";
  if (isNvidias(Library))
    return "wastecc does not provide it; build the program without it";
  return "install it, or add its folder to LD_LIBRARY_PATH";
}

struct Trace {
  std::vector<std::string> Libraries;
  std::set<std::string> Undefined;
  bool LacksLibrary = false;
};

Trace readTrace(const Answer &Said, Diagnosis &Result) {
  const Regex Loaded("^\t(.* => )?(.*) [(]0x[0-9a-f]+[)]$"), Missing("^\t(.*) => not found$"),
      Undefined("^undefined symbol: ([^,\t]+)"), OfHook("^waste: (error|warning): (.*); (.*)$");
  Trace Found;
  for (const std::string &Line : Said.Lines) {
    if (SmallVector<StringRef> Parts; Loaded.match(Line, &Parts)) {
      Found.Libraries.push_back(Parts[2].str());
    } else if (Missing.match(Line, &Parts)) {
      Found.LacksLibrary = true;
      Result.reject("the library " + Parts[1].str() + " is not found",
                    remedyForMissing(Parts[1].str()));
    } else if (Undefined.match(Line, &Parts)) {
      Found.Undefined.insert(Parts[1].str());
    } else if (OfHook.match(Line, &Parts)) {
      (Result.*(Parts[1] == "error" ? &Diagnosis::reject : &Diagnosis::warn))(Parts[2].str(),
                                                                              Parts[3].str());
    } else if (!Said.HasSucceeded || StringRef(Line).contains("not found")) {
      Result.reject(Line, "build it on this system, or on an older one");
    }
  }
  return Found;
}

/// Returns whether it has to do with CUDA.
bool examineLibrary(const fs::path &Library, Diagnosis &Result) {
  const std::string Name = Library.filename();
  std::error_code Ignored;
  if (fs::canonical(Library, Ignored).parent_path() == toolkitFolder() / "lib64")
    return Name == "libwastecc_runtime.so";
  if (!isNvidias(Name))
    return examineKernels(Library, /*IsLibrary=*/true, Result);
  if (!isCompiler(Name))
    Result.warn(Library.native() + ": it needs NVIDIA's driver, so its calls fail",
                "have the program do without it");
  return true;
}

} // namespace

void examineProgram(const std::string &Path, Diagnosis &Result) {
  const Header Own = headerOf(Path);
  if (!examineHeader(Path, Own, Result))
    return;
  std::vector<std::string> Command = {Path};
  if (Own.Loader.empty())
    Command = {headerOf(OwnFile).Loader, fs::absolute(Path)};
  const Answer Said = ask(Command, {"LD_TRACE_LOADED_OBJECTS=1", "LD_WARN=1", "LD_BIND_NOW=1"});
  const Trace Found = readTrace(Said, Result);

  // A library leaves some names to the program that loads it.
  std::vector<std::string> Lacking;
  for (const std::string &Name : Found.Undefined)
    if (!Own.Loader.empty() || Regex("^(cu|nv|__cuda|__waste)").match(Name))
      Lacking.push_back(Name);
  if (!Found.LacksLibrary && !Lacking.empty())
    Result.reject(Path + ": nothing defines " + join(Lacking, ", "),
                  "have the program do without; docs/api-coverage.md lists what wastecc has");

  bool UsesCuda = examineKernels(Path, /*IsLibrary=*/false, Result);
  for (const std::string &Library : Found.Libraries)
    UsesCuda |= examineLibrary(Library, Result);
  if (!Said.HasSucceeded && !Result.HasProblem)
    Result.reject(Path + ": the loader fails on it", "build it again");
  if (!UsesCuda && !Result.HasProblem)
    Result.warn(Path + ": neither it nor its libraries use CUDA",
                "if it starts another program or loads a plug-in, name that one");
}

} // namespace waste::doctor
