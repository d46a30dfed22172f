// Stands between a program and NVIDIA's nvJitLink. A link is left to ours, which keeps source lines
// and makes no machine code, unless it asks for link-time optimization. Only NVIDIA's can read the
// inputs of that, and with -lineinfo it keeps the PTX in its cubin.
#include "devrt/api/precompiled/hook/Compilers.h"
#include "devrt/api/precompiled/hook/Files.h"
#include "devrt/api/precompiled/hook/Redirect.h"
#include "headers/nvJitLink.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <utility>

namespace waste::hook {
namespace {

enum Call : uint8_t { Create, Destroy, AddData };
constexpr std::array Names = {
    "nvJitLinkCreate",          "nvJitLinkDestroy",          "nvJitLinkAddData",
    "nvJitLinkAddFile",         "nvJitLinkComplete",         "nvJitLinkGetLinkedCubinSize",
    "nvJitLinkGetLinkedCubin",  "nvJitLinkGetLinkedPtxSize", "nvJitLinkGetLinkedPtx",
    "nvJitLinkGetErrorLogSize", "nvJitLinkGetErrorLog",      "nvJitLinkGetInfoLogSize",
    "nvJitLinkGetInfoLog"};

/// No call has more parameters, and all are integers or pointers.
using Function = nvJitLinkResult(void *, uintptr_t, const void *, size_t, const void *);
using Linker = std::array<Function *, Names.size()>;

/// A process may have the libraries of several releases.
std::array<Linker, 4> Originals;

/// What the program takes for a handle.
struct Link {
  Linker Calls;
  void *Handle;
};

Linker ourLinker() {
  static const char *const Path = ownFile("libwastecc_runtime.so");
  void *Library = openInProgram(Path);
  Linker Calls;
  std::ranges::transform(Names, Calls.begin(), [&](const char *Name) {
    return reinterpret_cast<Function *>(dlsym(Library, Name));
  });
  return Calls;
}

nvJitLinkResult create(const Linker &Nvidias, Link **Result, std::span<const char *> Options) {
  if (!Result || (!Options.empty() && !Options.data()))
    return NVJITLINK_ERROR_NULL_INPUT;
  const auto Has = [&](std::string_view Wanted) {
    return std::ranges::any_of(Options, [&](const char *Each) { return Each && Each == Wanted; });
  };
  auto *Changed = static_cast<const char **>(alloca(Options.size_bytes() + sizeof(char *)));
  *std::ranges::copy(Options, Changed).out = "-lineinfo";
  auto *Made = *Result = static_cast<Link *>(std::malloc(sizeof(Link)));
  if (!Made)
    return NVJITLINK_ERROR_INTERNAL;
  *Made = {Has("-lto") ? Nvidias : ourLinker(), nullptr};
  const bool HasLines = Has("-lineinfo") || Has("-g");
  return Made->Calls[Create](&Made->Handle, Options.size() + (HasLines ? 0 : 1), Changed, 0,
                             nullptr);
}

template <size_t Copy>
nvJitLinkResult createWith(Link **Result, uint32_t OptionCount, const char **Options) {
  return create(Originals[Copy], Result, {Options, OptionCount});
}

constexpr std::array Creators = {createWith<0>, createWith<1>, createWith<2>, createWith<3>};

nvJitLinkResult destroy(Link **Own) {
  if (!Own || !*Own)
    return NVJITLINK_ERROR_NULL_INPUT;
  const nvJitLinkResult Result = (*Own)->Calls[Destroy](&(*Own)->Handle, 0, nullptr, 0, nullptr);
  std::free(std::exchange(*Own, nullptr));
  return Result;
}

template <size_t Which>
nvJitLinkResult forward(Link *Own, uintptr_t Second, const void *Data, size_t Size,
                        const void *Name) {
  if (!Own)
    return NVJITLINK_ERROR_NULL_INPUT;
  // NVRTC's cubins are PTX here.
  if (Which == AddData && static_cast<uint32_t>(Second) == NVJITLINK_INPUT_CUBIN && Data &&
      Size >= SELFMAG && std::memcmp(Data, ELFMAG, SELFMAG) != 0)
    Second = NVJITLINK_INPUT_PTX;
  return Own->Calls[Which](Own->Handle, Second, Data, Size, Name);
}

constexpr auto Forwarders = []<size_t... Which>(std::index_sequence<Which...>) {
  return std::array{forward<Which>...};
}(std::make_index_sequence<Names.size()>());

/// Each call also has names such as __nvJitLinkCreate_12_4. Past the end if it is none of them.
size_t callNamed(std::string_view Name) {
  Name.remove_prefix(Name.starts_with("__") ? 2 : 0);
  Name.remove_suffix(Name.size() - std::min(Name.find('_'), Name.size()));
  return std::ranges::find(Names, Name) - Names.begin();
}

} // namespace

bool wrapJitLink(Exports &Library) {
  if (!Library.Table.mentions(Names[Create]) && !Library.Table.mentions("__nvJitLinkCreate_12_0"))
    return true;
  Linker Found{};
  for (const Elf64_Sym &Each : Library.Table.Symbols)
    if (const size_t Which = callNamed(Library.Table.nameOf(Each));
        Which < Names.size() && Each.st_shndx != SHN_UNDEF)
      Found[Which] = Library.original<Function>(Each);
  const size_t Copy =
      std::ranges::find_if(Originals,
                           [&](const Linker &Each) { return !Each[Create] || Each == Found; }) -
      Originals.begin();
  return !Found[Create] || Copy == Originals.size() || Library.change([&] {
    Originals[Copy] = Found;
    for (const Elf64_Sym &Each : Library.Table.Symbols)
      if (const size_t Which = callNamed(Library.Table.nameOf(Each)); Which == Create)
        Library.replace(Each, Creators[Copy]);
      else if (Which == Destroy)
        Library.replace(Each, destroy);
      else if (Which < Names.size())
        Library.replace(Each, Forwarders[Which]);
  });
}

} // namespace waste::hook
