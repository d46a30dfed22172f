// The symbols and sections of a program, a library or an object file.
#pragma once

#include <elf.h>
#include <span>
#include <string_view>

namespace waste::binary {

struct SymbolTable {
  std::span<const Elf64_Sym> Symbols;
  std::string_view Names;

  /// Empty, or followed by a NUL.
  std::string_view nameOf(const Elf64_Sym &Symbol) const;
  /// A quick test that may say yes for the ending of a longer name.
  bool mentions(std::string_view Name) const;
  const Elf64_Sym *find(std::string_view Name) const;
};

/// One that is damaged seems to have nothing in it.
class ElfFile {
public:
  /// The bytes must outlive it.
  explicit ElfFile(std::string_view Bytes);

  /// Empty if there is none.
  std::string_view section(std::string_view Name) const;
  size_t sectionCount() const { return Sections.size(); }
  std::string_view nameOf(size_t Section) const;
  std::string_view contentsOf(size_t Section) const;
  /// SHT_SYMTAB or SHT_DYNSYM.
  SymbolTable symbols(Elf64_Word Kind) const;

  struct Placement {
    Elf64_Addr Address; ///< From where the file is loaded.
    Elf64_Word Flags;   ///< PF_R and its kin; 0 if it is not loaded.
  };
  /// Of a byte of the file.
  Placement placementOf(const void *Byte) const;

private:
  std::string_view slice(uint64_t Offset, uint64_t Size) const;

  std::string_view Bytes;
  std::span<const Elf64_Shdr> Sections;
  std::span<const Elf64_Phdr> Segments;
  std::string_view SectionNames;
};

} // namespace waste::binary
