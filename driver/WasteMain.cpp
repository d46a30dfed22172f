// waste: starts a program with run-time options.
//
// It becomes the program, so streams, signals and the exit status need no passing on.

#include "devrt/base/options/Cards.h"
#include "devrt/base/options/OptionTable.h"
#include "driver/Packages.h"
#include "driver/ToolkitFolder.h"

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <unistd.h>

using namespace waste;
namespace fs = std::filesystem;

namespace {

// The last two are those of a shell.
enum ExitStatus : uint8_t { BadUsage = 2, CannotRun = 126, NotFound = 127 };

int fail(ExitStatus Status, const std::string &Message) {
  std::cerr << "waste: error: " << Message << '\n';
  return Status;
}

void appendTo(const char *Variable, const std::string &Word, char Separator = ' ') {
  const char *Earlier = std::getenv(Variable);
  setenv(Variable, (Earlier && *Earlier != '\0' ? Earlier + (Separator + Word) : Word).c_str(),
         /*overwrite=*/1);
}

fs::path libraryFolder() { return toolkitFolder() / "lib64"; }

/// The names of the libraries that a program needs come early in its file.
bool needsLargeThreadStorage(const char *Program) {
  std::string Start(size_t{1} << 20, '\0');
  std::error_code Ignored;
  if (fs::is_regular_file(Program, Ignored))
    std::ifstream(Program).read(Start.data(), static_cast<std::streamsize>(Start.size()));
  return Start.find("libtsan.so") != Start.npos || Start.find("liblsan.so") != Start.npos;
}

/// Lets our module lead what nvcc built, in this program and in those that it starts, to our
/// runtime.
void hookPrecompiledCode(const char *Program) {
  const std::string Module = libraryFolder() / "libwastecc_hook.so";
  const char *Earlier = std::getenv("LD_AUDIT");
  if (Earlier && std::strstr(Earlier, Module.c_str()))
    return;
  appendTo("LD_AUDIT", Module, ':');
  // Libraries are then opened late, and their thread-local variables must still find room. It comes
  // out of every thread's stack.
  const std::string Room = "glibc.rtld.optional_static_tls=";
  if (const char *Tuned = std::getenv("GLIBC_TUNABLES");
      !Tuned || !std::strstr(Tuned, Room.c_str()))
    appendTo("GLIBC_TUNABLES", Room + (needsLargeThreadStorage(Program) ? "1048576" : "16384"),
             ':');
}

/// Loads one of the toolkit's libraries into the program, before all others.
void preload(const char *Name) {
  const fs::path Folder = libraryFolder();
  // AddressSanitizer wants to be first, but ours pass each call on to it.
  appendTo("ASAN_OPTIONS", "verify_asan_link_order=0", ':');
  // LD_PRELOAD cannot hold a path with a space, but the search path can.
  if (Folder.native().find(' ') == std::string::npos)
    return appendTo("LD_PRELOAD", Folder / Name);
  const char *Path = std::getenv("LD_LIBRARY_PATH");
  setenv("LD_LIBRARY_PATH", (Folder.native() + (Path ? ":" + std::string(Path) : "")).c_str(),
         /*overwrite=*/1);
  appendTo("LD_PRELOAD", Name);
}

/// The program, or a script around it, may change its folder.
std::string withAbsolutePath(const std::string &Argument) {
  const size_t Value = Argument.find('=') + 1;
  if (!findOption(Argument)->takesPath() || Value == 0 || Value == Argument.size())
    return Argument;
  std::error_code Ignored;
  return Argument.substr(0, Value) + fs::absolute(Argument.substr(Value), Ignored).native();
}

/// Answers an option that asks about waste itself, if Argument is one.
bool answer(std::string_view Argument) {
  if (Argument == "--help" || Argument == "-h")
    std::cout
        << "Usage: waste [options] PROGRAM [arguments]\n"
        << "Runs a CUDA program on the CPU. " << OptionsVariable << " holds the same options.\n\n"
        << describeOptions()
        << "  --doctor [PROGRAM]\n      Say whether a program, a Python or wastecc itself can "
           "run, and what to change if not\n"
        << "  --toolkit\n      Print the toolkit's folder\n"
        << "  --list-devices\n      Print the cards that --device can name\n";
  else if (Argument == "--version" || Argument == "-v")
    std::cout << "waste " WASTE_VERSION "\n";
  else if (Argument == "--toolkit")
    std::cout << toolkitFolder().native() << '\n';
  else if (Argument == "--list-devices")
    std::cout << describeCards();
  else
    return false;
  return true;
}

int run(char **Command) {
  execvp(Command[0], Command);
  // Unlike a shell, go on to the current folder, where the program usually has just been built.
  if (errno == ENOENT)
    execv(Command[0], Command);
  int Cause = errno;
  return fail(Cause == ENOENT ? NotFound : CannotRun,
              "cannot run '" + std::string(Command[0]) + "': " + std::strerror(Cause));
}

/// Runs another program, whose last arguments are Command.
int runThrough(std::vector<std::string> Other, char **Command) {
  std::vector<char *> Arguments;
  Arguments.reserve(Other.size());
  for (std::string &Each : Other)
    Arguments.push_back(Each.data());
  do
    Arguments.push_back(*Command);
  while (*Command++);
  return run(Arguments.data());
}

} // namespace

int main(int, char **Argv) {
  RunOptions Options;
  if (const char *Inherited = std::getenv(OptionsVariable))
    if (OptionError Problem = applyOptionText(Inherited, Options))
      return fail(BadUsage, std::string(OptionsVariable) + ": " + *Problem);

  // A program that is being debugged already may start waste again.
  const bool WasDebugged = Options.IsDebugged;
  bool AsksDoctor = false;
  char **Next = Argv + 1;
  while (*Next && **Next == '-') {
    std::string Argument = *Next++;
    if (Argument == "--")
      break;
    if (answer(Argument))
      return 0;
    if (Argument == "--doctor") {
      AsksDoctor = true;
      continue;
    }
    if (valueFollows(Argument) && *Next)
      Argument.append("=").append(*Next++);
    if (OptionError Problem = applyOption(Argument, Options))
      return fail(BadUsage, *Problem);
    appendTo(OptionsVariable, quoteOption(withAbsolutePath(Argument)));
  }
  if (!*Next && !AsksDoctor)
    return fail(BadUsage, "no program to run; see 'waste --help'");

  const bool StartsDebugger = Options.IsDebugged && !WasDebugged;
  if (Options.checksHostBuffers())
    preload("libwastecc_hostheap.so");
  // The runtime explains a timeout. This ends a program that never loads it.
  constexpr unsigned GraceSeconds = 5;
  if (Options.TimeoutSeconds != 0 && !Options.IsDebugged)
    alarm(static_cast<unsigned>(Options.TimeoutSeconds) + GraceSeconds);
  hookPrecompiledCode(*Next ? *Next : "");
  applyPackageSettings(toolkitFolder());
  // This is where NVIDIA's NVTX headers look for a profiler.
  if (!Options.TimelineFile.empty() || !Options.ProfileFiles.empty())
    setenv("NVTX_INJECTION64_PATH", (libraryFolder() / "libwastecc_runtime.so").c_str(),
           /*overwrite=*/0);
  if (AsksDoctor)
    return runThrough({toolkitFolder() / "bin/wastecc-doctor"}, Next);
  if (StartsDebugger)
    return runThrough({"gdb", "--quiet", "--init-command",
                       toolkitFolder() / "share/wastecc/cuda_gdb.py", "--args"},
                      Next);
  return run(Next);
}
