#include "driver/Linking.h"

#include "driver/OptionTable.h"

#include "llvm/ADT/STLExtras.h"

#include <boost/filesystem/operations.hpp>

#include <optional>

using namespace llvm;
using namespace llvm::opt;
namespace fs = boost::filesystem;

namespace waste {
namespace {

bool isLibrary(StringRef Path) { return kindByName(Path) == InputKind::Library; }

bool isFile(const fs::path &Path) {
  boost::system::error_code Ignored;
  return fs::is_regular_file(Path, Ignored);
}

/// The archive that -lName stands for. There is none if the linker will take a shared library.
std::optional<std::string> findArchive(const ArgList &Args, const std::string &Name) {
  for (const fs::path Folder : Args.getAllArgValues(OPT_library_path)) {
    if (isFile(Folder / ("lib" + Name + ".so")))
      break;
    fs::path Archive = Folder / (Name.starts_with(':') ? Name.substr(1) : "lib" + Name + ".a");
    if (isFile(Archive))
      return Archive.string();
  }
  return std::nullopt;
}

void addCompilerFlags(const ArgList &Args, Words &Command) {
  // Unknown options are here only if they are to be forwarded, which reaches the link either way.
  for (const Arg *Given : Args.filtered(OPT_compiler_options, OPT_UNKNOWN))
    append_range(Command, Given->getValues());
  if (Args.hasArg(OPT_profile))
    Command.emplace_back("-pg");
  if (Args.hasArg(OPT_coverage))
    Command.emplace_back("--coverage");
  if (Args.hasArg(OPT_shared))
    Command.emplace_back("-shared");
  if (Args.hasArg(OPT_relocatable_link))
    append_values(Command, "-r", "-nostdlib");
}

/// An rpath cannot hold every character.
bool linksByName(const Request &Asked) {
  return Asked.Kit.Libraries.find_first_of(":$") == std::string::npos &&
         !Asked.Args.hasArg(OPT_relocatable_link);
}

/// The toolkit's linker scripts make a program record a library's path (cmake/LinkNames.cmake). To
/// have it record the name, the library itself comes first, which leaves the script's unneeded. The
/// script stays, and the library is not given as -l, since CMake copies those into links of its
/// own.
void addLibrary(const Request &Asked, StringRef Name, Words &Command) {
  if (!linksByName(Asked) || !Asked.Kit.hasLibrary(Name))
    return Command.push_back(("-l" + Name).str());
  StringRef Stem = Name;
  Stem.consume_back("_static");
  Stem.consume_back("emu");
  const StringRef Own = Asked.Kit.hasLibrary("wastecc_" + Stem) ? Stem : "runtime";
  append_values(Command, ("-Wl,--library=wastecc_" + Own + ",--push-state,--as-needed").str(),
                "-Wl,--library=wastecc-dependencies", ("-l" + Name).str(), "-Wl,--pop-state");
}

Error addLibraries(const Request &Asked, Words &Command) {
  for (const Arg *Given :
       Asked.Args.filtered(OPT_INPUT, OPT_library, OPT_library_path, OPT_linker_options)) {
    for (std::string Value : Given->getValues()) {
      switch (Given->getOption().getID()) {
      case OPT_library:
        if (Error Failure = Asked.Kit.checkLibrary(Value))
          return Failure;
        addLibrary(Asked, Value, Command);
        break;
      case OPT_library_path:
        Command.push_back("-L" + Value);
        break;
      case OPT_linker_options:
        append_values(Command, "-Xlinker", Value);
        break;
      default:
        if (isLibrary(Value))
          Command.push_back(Value);
      }
    }
  }
  return Error::success();
}

void addRuntime(const Request &Asked, Words &Command) {
  if (Asked.Args.hasArg(OPT_relocatable_link))
    return;
  StringRef Runtime = Asked.Args.getLastArgValue(OPT_cudart, "static");
  if (Runtime != "none")
    addLibrary(Asked, Runtime == "shared" ? "cudart" : "cudart_static", Command);
  if (linksByName(Asked))
    append_values(Command, "-Xlinker", "-rpath", "-Xlinker", Asked.Kit.Libraries);
  if (!StringRef(Asked.HostCompiler).contains("++"))
    Command.emplace_back("-lstdc++");
}

} // namespace

Words deviceLinkInputs(const Request &Asked, const Words &Objects) {
  Words Inputs = Objects;
  for (const Arg *Given : Asked.Args.filtered(OPT_INPUT, OPT_linker_options))
    for (StringRef Value : Given->getValues())
      if (isLibrary(Value) && isFile(Value.str()))
        Inputs.push_back(Value.str());
  for (const std::string &Name : Asked.Args.getAllArgValues(OPT_library))
    if (std::optional<std::string> Archive = findArchive(Asked.Args, Name))
      Inputs.push_back(*Archive);
  return Inputs;
}

Expected<Words> linkCommand(const Request &Asked, const Words &Objects, const std::string &Output) {
  // Our folder is searched first, so that -L/usr/local/cuda/lib64 -lcudart still means our runtime.
  Words Command = {Asked.HostCompiler, Asked.Kit.libraryFlag()};
  // The libraries that the runtime needs are on the other machine.
  if (Asked.Kit.IsForeign)
    Command.emplace_back("-Wl,--allow-shlib-undefined");
  addCompilerFlags(Asked.Args, Command);
  // As with nvcc, the order of libraries does not matter.
  Command.emplace_back("-Wl,--start-group");
  append_range(Command, Objects);
  if (Error Failure = addLibraries(Asked, Command))
    return Failure;
  addRuntime(Asked, Command);
  append_values(Command, "-Wl,--end-group", "-o", Output);
  return Command;
}

Words archiveCommand(const Request &Asked, const Words &Objects, const std::string &Output) {
  Words Command = {Asked.Args.getLastArgValue(OPT_archiver, "ar").str(), "qcs"};
  append_range(Command, Asked.Args.getAllArgValues(OPT_archive_options));
  Command.push_back(Output);
  append_range(Command, Objects);
  return Command;
}

} // namespace waste
