#include "devrt/api/precompiled/hook/Compilers.h"

#include "devrt/api/precompiled/hook/Files.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <unistd.h>

namespace waste::hook {
namespace {

using Compile = int(void *Program, int OptionCount, const char *const *Options);

/// A process may have the NVRTC of several releases.
std::array<Compile *, 4> Originals;

/// Asks for lines, and for no machine code, which would only take time.
int compileToPtx(Compile *Original, void *Program, int OptionCount, const char *const *Options) {
  if (OptionCount < 0 || (OptionCount != 0 && !Options))
    return Original(Program, OptionCount, Options);
  auto *Changed = static_cast<const char **>(alloca((OptionCount + 1) * sizeof(char *)));
  char Architecture[64];
  bool HasLines = false;
  for (int Index = 0; Index < OptionCount; ++Index) {
    const std::string_view Option = Options[Index] ? Options[Index] : "";
    Changed[Index] = Options[Index];
    HasLines |= Option == "-lineinfo" || Option == "--generate-line-info" || Option == "-G" ||
                Option == "--device-debug";
    if (const size_t Real = Option.find("sm_");
        Real != Option.npos &&
        (Option.starts_with("-arch") || Option.starts_with("--gpu-architecture"))) {
      std::snprintf(Architecture, sizeof Architecture, "-arch=compute%s", &Option[Real + 2]);
      Changed[Index] = Architecture;
    }
  }
  Changed[OptionCount] = "-lineinfo";
  return Original(Program, OptionCount + (HasLines ? 0 : 1), Changed);
}

template <size_t Copy> int compileWith(void *Program, int OptionCount, const char *const *Options) {
  return compileToPtx(Originals[Copy], Program, OptionCount, Options);
}

constexpr std::array Wrappers = {compileWith<0>, compileWith<1>, compileWith<2>, compileWith<3>};

/// NVIDIA's ptxas, wherever it lies and whoever starts it, runs under ours.
[[gnu::constructor]] void wrapAssembler(int Count, char **Arguments, char **Environment) {
  char *Program = realPath(ProgramFile);
  if (!Program || std::strcmp(nameIn(Program), "ptxas") != 0 || Count == 0)
    return;
  auto *Command = static_cast<char **>(alloca((Count + 3) * sizeof(char *)));
  Command[0] = ownFile("../bin/wastecc-ptxas");
  Command[1] = const_cast<char *>("--wrap");
  Command[2] = Program;
  std::copy_n(Arguments + 1, Count, Command + 3);
  execve(Command[0], Command, Environment);
}

} // namespace

bool wrapNvrtc(Exports &Library) {
  const Elf64_Sym *Compiler = Library.find("nvrtcCompileProgram");
  return !Compiler || Library.change([&] {
    auto *Original = Library.original<Compile>(*Compiler);
    // One that is unloaded and loaded again usually comes back to its place.
    const size_t Copy =
        std::ranges::find_if(Originals, [&](Compile *Each) { return !Each || Each == Original; }) -
        Originals.begin();
    if (Copy < Originals.size()) {
      Originals[Copy] = Original;
      Library.replace(*Compiler, Wrappers[Copy]);
    }
    for (const auto &[Asked, Given] : {std::pair("nvrtcGetCUBIN", "nvrtcGetPTX"),
                                       std::pair("nvrtcGetCUBINSize", "nvrtcGetPTXSize")})
      if (const Elf64_Sym *From = Library.find(Asked), *To = Library.find(Given); From && To)
        Library.replace(*From, Library.original<void()>(*To));
  });
}

} // namespace waste::hook
