#include "devrt/api/precompiled/hook/Exports.h"

#include <sys/mman.h>
#include <unistd.h>

namespace waste::hook {

Exports::Exports(const binary::ElfFile &File, char *Base)
    : Table(File.symbols(SHT_DYNSYM)), Base(Base), Place(File.placementOf(Table.Symbols.data())),
      Loaded(reinterpret_cast<Elf64_Sym *>(Base + Place.Address)) {}

const Elf64_Sym *Exports::find(std::string_view Name) const {
  const Elf64_Sym *Found = Table.find(Name);
  return Found && Found->st_shndx != SHN_UNDEF ? Found : nullptr;
}

bool Exports::setWritable(bool IsWritable) {
  const size_t Lead = reinterpret_cast<uintptr_t>(Loaded) % getpagesize();
  const int Usual = (Place.Flags & PF_W ? PROT_WRITE : 0) | (Place.Flags & PF_X ? PROT_EXEC : 0);
  return Place.Flags != 0 &&
         mprotect(reinterpret_cast<char *>(Loaded) - Lead, Lead + Table.Symbols.size_bytes(),
                  PROT_READ | (IsWritable ? PROT_WRITE : Usual)) == 0;
}

} // namespace waste::hook
