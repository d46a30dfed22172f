// Changes what a library's exports lead to. Unlike a change of its code, that leaves the originals
// there to be called.
#pragma once

#include "devrt/core/binary/ElfFile.h"

#include <cstdint>

namespace waste::hook {

/// For a library that is loaded at Base, and to which nothing is bound yet.
class Exports {
public:
  Exports(const binary::ElfFile &File, char *Base);

  /// Null if the library does not define it.
  const Elf64_Sym *find(std::string_view Name) const;
  template <class Function> Function *original(const Elf64_Sym &Symbol) const {
    return reinterpret_cast<Function *>(Base + Symbol.st_value);
  }

  /// Calls Body, in which replace may be called. False if the system does not allow that.
  template <class Function> bool change(Function Body) {
    if (!setWritable(true))
      return false;
    Body();
    return setWritable(false);
  }
  template <class Function> void replace(const Elf64_Sym &Symbol, Function *Other) {
    Loaded[&Symbol - Table.Symbols.data()].st_value =
        reinterpret_cast<uintptr_t>(Other) - reinterpret_cast<uintptr_t>(Base);
  }

  const binary::SymbolTable Table;

private:
  bool setWritable(bool IsWritable);

  char *const Base;
  const binary::ElfFile::Placement Place;
  Elf64_Sym *const Loaded;
};

} // namespace waste::hook
