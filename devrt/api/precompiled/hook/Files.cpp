#include "devrt/api/precompiled/hook/Files.h"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

namespace waste::hook {

MappedFile::MappedFile(const char *Path) {
  int File = open(Path, O_RDONLY | O_CLOEXEC);
  if (File < 0)
    return;
  size_t Size = lseek(File, 0, SEEK_END);
  if (void *Start = mmap(nullptr, Size, PROT_READ, MAP_PRIVATE, File, 0); Start != MAP_FAILED)
    Bytes = {static_cast<char *>(Start), Size};
  close(File);
}

MappedFile::~MappedFile() {
  if (!Bytes.empty())
    munmap(Bytes.data(), Bytes.size());
}

char *ownFile(const char *Name) {
  Dl_info Self{};
  dladdr(reinterpret_cast<void *>(&ownFile), &Self);
  char *Path = nullptr;
  auto FolderLength = static_cast<int>(nameIn(Self.dli_fname) - Self.dli_fname);
  return asprintf(&Path, "%.*s%s", FolderLength, Self.dli_fname, Name) < 0 ? nullptr : Path;
}

char *realPath(const char *Path) { return Path ? realpath(Path, nullptr) : nullptr; }

const char *nameIn(const char *Path) {
  const char *Slash = std::strrchr(Path, '/');
  return Slash ? Slash + 1 : Path;
}

} // namespace waste::hook
