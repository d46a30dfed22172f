#include "devrt/api/precompiled/hook/Compilers.h"

#include "devrt/api/precompiled/hook/Files.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <sys/mman.h>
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

// Changing the table of exports, unlike the code, leaves the original there to be called.
bool wrapNvrtc(const binary::ElfFile &File, char *Base) {
  const binary::SymbolTable Table = File.symbols(SHT_DYNSYM);
  const Elf64_Sym *Compiler = Table.find("nvrtcCompileProgram");
  if (!Compiler || Compiler->st_shndx == SHN_UNDEF)
    return true;
  const auto [Address, Flags] = File.placementOf(Table.Symbols.data());
  auto *Loaded = reinterpret_cast<Elf64_Sym *>(Base + Address);
  auto *Original = reinterpret_cast<Compile *>(Base + Compiler->st_value);
  // One that is unloaded and loaded again usually comes back to its place.
  const size_t Copy =
      std::ranges::find_if(Originals, [&](Compile *Each) { return !Each || Each == Original; }) -
      Originals.begin();
  const size_t Lead = reinterpret_cast<uintptr_t>(Loaded) % getpagesize();
  char *Pages = reinterpret_cast<char *>(Loaded) - Lead;
  const size_t Size = Lead + Table.Symbols.size_bytes();
  if (Flags == 0 || mprotect(Pages, Size, PROT_READ | PROT_WRITE) != 0)
    return false;
  auto ValueOf = [&](const Elf64_Sym *Symbol) -> Elf64_Addr & {
    return Loaded[Symbol - Table.Symbols.data()].st_value;
  };
  if (Copy < Originals.size()) {
    Originals[Copy] = Original;
    ValueOf(Compiler) =
        reinterpret_cast<uintptr_t>(Wrappers[Copy]) - reinterpret_cast<uintptr_t>(Base);
  }
  for (const auto &[Asked, Given] : {std::pair("nvrtcGetCUBIN", "nvrtcGetPTX"),
                                     std::pair("nvrtcGetCUBINSize", "nvrtcGetPTXSize")})
    if (const Elf64_Sym *From = Table.find(Asked), *To = Table.find(Given); From && To)
      ValueOf(From) = To->st_value;
  return mprotect(Pages, Size,
                  PROT_READ | (Flags & PF_W ? PROT_WRITE : 0) | (Flags & PF_X ? PROT_EXEC : 0)) ==
         0;
}

} // namespace waste::hook
