// The files that the hook looks into.
#pragma once

#include "devrt/core/binary/ElfFile.h"

namespace waste::hook {

constexpr const char *ProgramFile = "/proc/self/exe";

/// One that cannot be read is empty.
class MappedFile {
public:
  explicit MappedFile(const char *Path);
  MappedFile(const MappedFile &) = delete;
  MappedFile &operator=(const MappedFile &) = delete;
  ~MappedFile();

  binary::ElfFile contents() const { return binary::ElfFile({Bytes.data(), Bytes.size()}); }

private:
  std::span<char> Bytes;
};

/// The path of Name, taken from the toolkit's lib64. The result is never freed.
char *ownFile(const char *Name);

/// With no link in it, or null if there is no such file. The result is never freed.
char *realPath(const char *Path);

const char *nameIn(const char *Path);

} // namespace waste::hook
