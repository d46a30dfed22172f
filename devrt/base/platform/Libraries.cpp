#include "devrt/base/platform/Libraries.h"

#include <dlfcn.h>
#include <elf.h>
#include <fstream>

namespace waste::platform {

const char *fileHolding(const void *Address) {
  Dl_info Home{};
  return dladdr(Address, &Home) != 0 ? Home.dli_fname : nullptr;
}

void *findSymbol(const char *Name) { return dlsym(RTLD_DEFAULT, Name); }

bool loadLibrary(const std::string &Path) {
  return dlopen(Path.c_str(), RTLD_LAZY | RTLD_LOCAL) != nullptr;
}

void *loadFunction(const std::string &Path, const char *Name, std::string &Problem) {
  void *Library = dlopen(Path.c_str(), RTLD_NOW | RTLD_LOCAL);
  void *Function = Library ? dlsym(Library, Name) : nullptr;
  if (!Function)
    Problem = dlerror();
  return Function;
}

std::string buildIdOf(const std::string &Path) {
  std::ifstream File(Path, std::ios::binary);
  auto Read = [&]<class Record>(uint64_t Offset, Record &Into) {
    File.seekg(static_cast<std::streamoff>(Offset));
    return File.read(reinterpret_cast<char *>(&Into), sizeof Into).good();
  };
  Elf64_Ehdr Header{};
  Elf64_Phdr Segment{};
  Read(0, Header);
  for (size_t I = 0; I < Header.e_phnum && Read(Header.e_phoff + I * sizeof Segment, Segment);
       ++I) {
    auto Padded = [&](uint64_t Size) {
      return Segment.p_align == 8 ? (Size + 7) & ~uint64_t{7} : (Size + 3) & ~uint64_t{3};
    };
    Elf64_Nhdr Note{};
    for (uint64_t At = 0;
         Segment.p_type == PT_NOTE && At < Segment.p_filesz && Read(Segment.p_offset + At, Note);) {
      At = Padded(At + sizeof Note + Note.n_namesz);
      if (Note.n_type == NT_GNU_BUILD_ID && At + Note.n_descsz <= Segment.p_filesz) {
        std::string Id(Note.n_descsz, '\0');
        File.seekg(static_cast<std::streamoff>(Segment.p_offset + At));
        return File.read(Id.data(), Note.n_descsz) ? Id : "";
      }
      At = Padded(At + Note.n_descsz);
    }
  }
  return "";
}

} // namespace waste::platform
