// The module that `waste` names in LD_AUDIT. The dynamic loader tells it of each object before any
// of that object's code runs, whether it is the program, a library that it needs, or a plug-in.
//
// An object that asks for one of NVIDIA's shared libraries gets ours. One that has NVIDIA's static
// runtime in it has the start of each of those functions overwritten with a jump to ours; the
// functions are not exported, but the full symbol table has them.
#include "devrt/api/precompiled/hook/Compilers.h"
#include "devrt/api/precompiled/hook/Files.h"
#include "devrt/api/precompiled/hook/Redirect.h"
#include "devrt/api/precompiled/hook/Search.h"
#include "devrt/base/cpu/Cpu.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

namespace waste::hook {
namespace {

using cpu::JumpSize, binary::ElfFile, binary::SymbolTable;

constexpr std::string_view Landmark = "__cudaRegisterFatBinary";
constexpr int CannotRun = 126;

const char *releaseOf(const SymbolTable &Table) {
  if (Table.find("cudaBindTexture"))
    return "libcudart.so.11.0";
  return Table.find("cudaGetDeviceProperties_v2") ? "libcudart.so.12" : "libcudart.so.13";
}

/// A few are shorter than the jump, but have padding after them.
bool hasRoomForJump(const SymbolTable &Table, const Elf64_Sym &Function) {
  return Function.st_size >= JumpSize ||
         std::ranges::none_of(Table.Symbols, [&](const Elf64_Sym &Next) {
           return Next.st_value > Function.st_value && Next.st_value < Function.st_value + JumpSize;
         });
}

/// NVIDIA's runtime is one object file, so its functions lie together. That tells those which we
/// lack from the program's own, whose names may begin in the same way.
bool patchRuntime(const SymbolTable &Table, char *Base) {
  MappedFile Runtime(ownFile("libwastecc_runtime.so"));
  SymbolTable Ours = Runtime.contents().symbols(SHT_DYNSYM);
  auto IsCandidate = [&](const Elf64_Sym &Symbol) {
    std::string_view Name = Table.nameOf(Symbol);
    return ELF64_ST_TYPE(Symbol.st_info) == STT_FUNC && Symbol.st_shndx != SHN_UNDEF &&
           (ELF64_ST_BIND(Symbol.st_info) == STB_LOCAL ||
            ELF64_ST_VISIBILITY(Symbol.st_other) != STV_DEFAULT) &&
           (Name.starts_with("cuda") || Name.starts_with("__cuda")) &&
           hasRoomForJump(Table, Symbol);
  };
  Elf64_Addr First = UINT64_MAX, Last = 0;
  for (const Elf64_Sym &Symbol : Table.Symbols)
    if (IsCandidate(Symbol) && Ours.mentions(Table.nameOf(Symbol))) {
      First = std::min(First, Symbol.st_value);
      Last = std::max(Last, Symbol.st_value);
    }

  Elf64_Addr Page = First & -static_cast<Elf64_Addr>(getpagesize());
  size_t Size = Last + JumpSize - Page;
  if (First > Last || mprotect(Base + Page, Size, PROT_READ | PROT_WRITE) != 0)
    return false;
  const char *Library = ownFile(releaseOf(Table));
  for (const Elf64_Sym &Symbol : Table.Symbols)
    if (Symbol.st_value >= First && Symbol.st_value <= Last && IsCandidate(Symbol))
      redirect(Base + Symbol.st_value, Table.nameOf(Symbol), Library);
  return mprotect(Base + Page, Size, PROT_READ | PROT_EXEC) == 0;
}

/// A program may never call a library that it loads, so for a library this is only a warning.
void complain(const link_map &Object, const char *Why) {
  bool IsProgram = Object.l_name[0] == '\0';
  dprintf(STDERR_FILENO, "waste: %s: the CUDA code in '%s' cannot run: %s\n",
          IsProgram ? "error" : "warning", IsProgram ? program_invocation_name : Object.l_name,
          Why);
  if (IsProgram)
    _exit(CannotRun);
}

/// Frameworks load many of these, and seldom call them. A call fails by name, in cuGetExportTable.
bool isNvidias(std::string_view Library) {
  constexpr std::string_view Starts[] = {
      "libcublas",   "libcudnn",    "libcudss", "libcufft", "libcufile", "libcupti",  "libcusolver",
      "libcusparse", "libcutensor", "libnccl",  "libnpp",   "libnvjpeg", "libnvshmem"};
  return std::ranges::any_of(Starts, [&](auto Start) { return Library.starts_with(Start); });
}

void inspect(const link_map &Object) {
  MappedFile Mapped(Object.l_name[0] == '\0' ? ProgramFile : Object.l_name);
  ElfFile File = Mapped.contents();
  SymbolTable Table = File.symbols(SHT_SYMTAB);
  // Those that export it are ours, and those that import it use a shared runtime.
  if (File.symbols(SHT_DYNSYM).mentions(Landmark))
    return;
  if (Exports Own(File, reinterpret_cast<char *>(Object.l_addr));
      !wrapNvrtc(Own) || !wrapJitLink(Own))
    complain(Object, "the system does not let its cubins be replaced by PTX");
  if (Table.find(Landmark)) {
    if (!patchRuntime(Table, reinterpret_cast<char *>(Object.l_addr)))
      complain(Object, "the system does not let its static CUDA runtime be replaced; build it with "
                       "'-cudart shared'");
  } else if (!File.section(".nvFatBinSegment").empty() && !isNvidias(nameIn(Object.l_name))) {
    complain(Object, "it has the static CUDA runtime and is stripped of its symbols; build it with "
                     "'-cudart shared', or without 'strip' and '-s'");
  }
}

} // namespace

#pragma GCC visibility push(default)
extern "C" {
// NOLINTBEGIN(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)

unsigned la_version(unsigned) { return LAV_CURRENT; }

char *la_objsearch(const char *Name, uintptr_t *, unsigned Stage) {
  const bool IsPath = Stage == LA_SER_ORIG && nameIn(Name) != Name;
  if (const char *Ours = findOwnLibrary(Name, IsPath || Stage == LA_SER_DEFAULT))
    return const_cast<char *>(Ours);
  const char *Chosen = Stage == LA_SER_ORIG ? findStandIn(Name)
                                            : findNewestCopy(Name, Stage == LA_SER_CONFIG ||
                                                                       Stage == LA_SER_DEFAULT);
  return const_cast<char *>(Chosen ? Chosen : Name);
}

unsigned la_objopen(link_map *Object, Lmid_t, uintptr_t *) {
  inspect(*Object);
  return 0;
}

// NOLINTEND(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
}
#pragma GCC visibility pop

} // namespace waste::hook
