#include "driver/HostCompiler.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/VersionTuple.h"

#include <unistd.h>

using namespace llvm;

namespace waste {
namespace {

/// All that the command prints, in English, or nothing if it fails.
std::string ask(const Words &Command) {
  SmallString<128> Answer;
  ErrorOr<std::string> Program = sys::findProgramByName(Command.front());
  if (!Program || sys::fs::createTemporaryFile("wastecc", "answer", Answer))
    return "";
  FileRemover Remover(Answer);
  // Clang reads the first two itself, and the next two would have the question write a file.
  static const Regex Unwanted(
      "^(CPATH|CPLUS_INCLUDE_PATH|DEPENDENCIES_OUTPUT|SUNPRO_DEPENDENCIES|LC_ALL)=");
  std::vector<StringRef> Environment = toStringRefArray(environ);
  erase_if(Environment, [](StringRef Setting) { return Unwanted.match(Setting); });
  Environment.emplace_back("LC_ALL=C");
  if (sys::ExecuteAndWait(*Program, SmallVector<StringRef>(Command.begin(), Command.end()),
                          Environment, {"", Answer.str(), Answer.str()}) != 0)
    return "";
  ErrorOr<std::unique_ptr<MemoryBuffer>> Text = MemoryBuffer::getFile(Answer);
  return Text ? (*Text)->getBuffer().str() : "";
}

Words flagsThatMoveTheSystem(const Words &Flags) {
  static const Regex Moving("^-(-sysroot|isysroot|stdlib=|nostd(lib)?inc|-gcc-|specs=)");
  Words Found;
  bool IsValue = false;
  for (const std::string &Flag : Flags) {
    if (IsValue || Moving.match(Flag))
      Found.push_back(Flag);
    IsValue = Flag == "--sysroot" || Flag == "-isysroot";
  }
  return Found;
}

} // namespace

Words systemFolders(const std::string &HostCompiler, const Words &Flags,
                    const std::string &Builtins) {
  Words Command = {HostCompiler, "-E", "-v", "-xc++", "-"};
  append_range(Command, flagsThatMoveTheSystem(Flags));
  const std::string Answer = ask(Command);
  const StringRef List = StringRef(Answer)
                             .split("#include <...> search starts here:\n")
                             .second.split("End of search list.")
                             .first;
  Words Folders;
  for (const StringRef Line : split(List, '\n')) {
    SmallString<128> Folder;
    if (Line.empty() || sys::fs::real_path(Line.drop_front(), Folder) ||
        Folder.ends_with("/include-fixed"))
      continue;
    const bool IsCompilers =
        sys::fs::exists(Folder + "/stdarg.h") && !sys::fs::exists(Folder + "/stdio.h");
    Folders.push_back(IsCompilers ? Builtins : std::string(Folder));
  }
  return Folders;
}

CoverageJob coverageFor(const std::string &HostCompiler) {
  CoverageJob Job;
  if (VersionTuple Version;
      !Version.tryParse(StringRef(ask({HostCompiler, "-dumpfullversion"})).trim())) {
    Job.GccMajor = Version.getMajor();
    Job.GccMinor = Version.getMinor().value_or(0);
  }
  return Job;
}

} // namespace waste
