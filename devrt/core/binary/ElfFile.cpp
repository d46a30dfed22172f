#include "devrt/core/binary/ElfFile.h"

#include <algorithm>
#include <cstring>

namespace waste::binary {
namespace {

template <class Record> std::span<const Record> recordsIn(std::string_view Bytes) {
  if (reinterpret_cast<uintptr_t>(Bytes.data()) % alignof(Record) != 0)
    return {};
  return {reinterpret_cast<const Record *>(Bytes.data()), Bytes.size() / sizeof(Record)};
}

std::string_view stringAt(std::string_view Table, size_t Offset) {
  return Offset < Table.size() && Table.back() == '\0' ? &Table[Offset] : "";
}

} // namespace

std::string_view SymbolTable::nameOf(const Elf64_Sym &Symbol) const {
  return stringAt(Names, Symbol.st_name);
}

bool SymbolTable::mentions(std::string_view Name) const {
  return !Names.empty() && memmem(Names.data(), Names.size(), Name.data(), Name.size() + 1);
}

const Elf64_Sym *SymbolTable::find(std::string_view Name) const {
  if (!mentions(Name))
    return nullptr;
  auto Found =
      std::ranges::find_if(Symbols, [&](const Elf64_Sym &Each) { return nameOf(Each) == Name; });
  return Found == Symbols.end() ? nullptr : &*Found;
}

ElfFile::ElfFile(std::string_view Bytes) : Bytes(Bytes) {
  for (const Elf64_Ehdr &Header : recordsIn<Elf64_Ehdr>(slice(0, sizeof(Elf64_Ehdr)))) {
    Sections = recordsIn<Elf64_Shdr>(slice(Header.e_shoff, Header.e_shnum * sizeof(Elf64_Shdr)));
    Segments = recordsIn<Elf64_Phdr>(slice(Header.e_phoff, Header.e_phnum * sizeof(Elf64_Phdr)));
    SectionNames = contentsOf(Header.e_shstrndx);
  }
}

std::string_view ElfFile::slice(uint64_t Offset, uint64_t Size) const {
  bool Fits = Offset <= Bytes.size() && Size <= Bytes.size() - Offset;
  return Fits ? std::string_view(Bytes.data() + Offset, Size) : "";
}

std::string_view ElfFile::contentsOf(size_t Section) const {
  return Section < Sections.size() ? slice(Sections[Section].sh_offset, Sections[Section].sh_size)
                                   : "";
}

std::string_view ElfFile::nameOf(size_t Section) const {
  return stringAt(SectionNames, Sections[Section].sh_name);
}

std::string_view ElfFile::section(std::string_view Name) const {
  auto Found = std::ranges::find(
      Sections, Name, [&](const Elf64_Shdr &Each) { return stringAt(SectionNames, Each.sh_name); });
  return contentsOf(Found - Sections.begin());
}

SymbolTable ElfFile::symbols(Elf64_Word Kind) const {
  auto Table = std::ranges::find(Sections, Kind, &Elf64_Shdr::sh_type);
  if (Table == Sections.end())
    return {};
  return {recordsIn<Elf64_Sym>(contentsOf(Table - Sections.begin())), contentsOf(Table->sh_link)};
}

ElfFile::Placement ElfFile::placementOf(const void *Byte) const {
  const size_t Offset = static_cast<const char *>(Byte) - Bytes.data();
  for (const Elf64_Phdr &Each : Segments)
    if (Each.p_type == PT_LOAD && Offset - Each.p_offset < Each.p_filesz)
      return {Each.p_vaddr + Offset - Each.p_offset, Each.p_flags};
  return {};
}

} // namespace waste::binary
