// Rewrites the slots that the dynamic loader fills with the addresses of imported functions. Unlike
// preloading, this can be decided when the program is already running.
#include "devrt/base/platform/Imports.h"

#include "devrt/base/cpu/Cpu.h"
#include "devrt/base/platform/Pages.h"

#include <algorithm>
#include <atomic>
#include <dlfcn.h>
#include <link.h>
#include <mutex>
#include <string>
#include <vector>

namespace waste::platform {
namespace {

uint64_t pageOf(uint64_t Address) { return Address - Address % cpu::PageSize; }

class LoadedObject {
public:
  explicit LoadedObject(const dl_phdr_info &Info)
      : Name(Info.dlpi_name), Base(Info.dlpi_addr),
        Segments(Info.dlpi_phdr, Info.dlpi_phdr + Info.dlpi_phnum) {}

  const std::string &path() const { return Name; }

  const ElfW(Phdr) * segmentAt(uint64_t Address, ElfW(Word) Type) const {
    const auto Found = std::ranges::find_if(Segments, [&](const ElfW(Phdr) & Each) {
      return Each.p_type == Type && Address - Base - Each.p_vaddr < Each.p_memsz;
    });
    return Found == Segments.end() ? nullptr : &*Found;
  }

  void replace(std::span<const Replacement> Replacements) const {
    // This waits until it is relocated, and keeps it loaded.
    void *Handle = dlopen(Name.empty() ? nullptr : Name.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    if (!Handle)
      return;
    if (link_map *Map = nullptr;
        dlinfo(Handle, RTLD_DI_LINKMAP, static_cast<void *>(&Map)) == 0 && Map->l_addr == Base) {
      replaceIn(Map->l_ld, DT_JMPREL, DT_PLTRELSZ, Replacements);
      replaceIn(Map->l_ld, DT_RELA, DT_RELASZ, Replacements);
    }
    dlclose(Handle);
  }

private:
  static uint64_t valueOf(const ElfW(Dyn) * Entries, ElfW(Sxword) Tag) {
    while (Entries->d_tag != DT_NULL && Entries->d_tag != Tag)
      ++Entries;
    return Entries->d_tag == Tag ? Entries->d_un.d_val : 0;
  }

  /// Not every loader has made these addresses absolute.
  template <class Element>
  const Element *tableOf(const ElfW(Dyn) * Entries, ElfW(Sxword) Tag) const {
    const uint64_t Value = valueOf(Entries, Tag);
    return reinterpret_cast<const Element *>(Value < Base ? Value + Base : Value);
  }

  void replaceIn(const ElfW(Dyn) * Entries, ElfW(Sxword) Table, ElfW(Sxword) TableSize,
                 std::span<const Replacement> Replacements) const {
    const auto *Symbols = tableOf<ElfW(Sym)>(Entries, DT_SYMTAB);
    const char *Names = tableOf<char>(Entries, DT_STRTAB);
    for (const ElfW(Rela) & Each : std::span(tableOf<ElfW(Rela)>(Entries, Table),
                                             valueOf(Entries, TableSize) / sizeof(ElfW(Rela)))) {
      const ElfW(Sym) &Symbol = Symbols[ELF64_R_SYM(Each.r_info)];
      if (Symbol.st_shndx != SHN_UNDEF || ELF64_ST_TYPE(Symbol.st_info) != STT_FUNC ||
          Each.r_addend != 0)
        continue;
      const auto Found = std::ranges::find(Replacements, std::string_view(Names + Symbol.st_name),
                                           &Replacement::Name);
      if (Found != Replacements.end())
        store(Base + Each.r_offset, Found->Function);
    }
  }

  void store(uint64_t Slot, void *Function) const {
    static std::mutex Lock;
    const std::lock_guard Guard(Lock);
    const ElfW(Phdr) *Home = segmentAt(Slot, PT_LOAD), *Sealed = segmentAt(Slot, PT_GNU_RELRO);
    const bool IsSealed = Sealed && Slot < pageOf(Base + Sealed->p_vaddr + Sealed->p_memsz);
    void *Page = reinterpret_cast<void *>(pageOf(Slot));
    if (!Home || (Home->p_flags & PF_W) == 0 ||
        (IsSealed && !protectPages(Page, cpu::PageSize, Protection::ReadWrite)))
      return;
    *reinterpret_cast<void **>(Slot) = Function;
    if (IsSealed)
      protectPages(Page, cpu::PageSize, Protection::Read);
  }

  std::string Name;
  uint64_t Base;
  std::vector<ElfW(Phdr)> Segments;
};

} // namespace

bool replaceImports(std::span<const Replacement> Replacements) {
  static std::atomic<uint64_t> LoadsSeen = 0;
  std::vector<LoadedObject> Objects;
  dl_iterate_phdr(
      [](dl_phdr_info *Info, size_t, void *Into) {
        auto &List = *static_cast<std::vector<LoadedObject> *>(Into);
        if (List.empty() && LoadsSeen.exchange(Info->dlpi_adds) == Info->dlpi_adds)
          return 1;
        List.emplace_back(*Info);
        return 0;
      },
      &Objects);
  for (const LoadedObject &Each : Objects)
    if (!Each.segmentAt(reinterpret_cast<uint64_t>(&LoadsSeen), PT_LOAD))
      Each.replace(Replacements);
  return !Objects.empty();
}

void replaceImportsIn(std::string_view PartOfPath, std::span<const Replacement> Replacements) {
  std::vector<LoadedObject> Objects;
  dl_iterate_phdr(
      [](dl_phdr_info *Info, size_t, void *Into) {
        static_cast<std::vector<LoadedObject> *>(Into)->emplace_back(*Info);
        return 0;
      },
      &Objects);
  for (const LoadedObject &Each : Objects)
    if (Each.path().find(PartOfPath) != std::string::npos)
      Each.replace(Replacements);
}

} // namespace waste::platform
