#include "devrt/core/binary/Cubin.h"

#include "devrt/base/abi/ModuleFileFormat.h"
#include "devrt/core/binary/ElfFile.h"

#include <algorithm>
#include <cstring>

namespace waste::binary {

bool isCubin(std::string_view Bytes) { return Bytes.starts_with(ELFMAG); }

size_t sizeOfCubin(const void *Start) {
  const auto *Bytes = static_cast<const char *>(Start);
  if (Bytes[EI_CLASS] != ELFCLASS64)
    return SELFMAG;
  Elf64_Ehdr Header;
  std::memcpy(&Header, Start, sizeof Header);
  if (Header.e_machine != EM_CUDA)
    return SELFMAG;
  return std::max({sizeof Header, Header.e_shoff + Header.e_shnum * sizeof(Elf64_Shdr),
                   Header.e_phoff + Header.e_phnum * sizeof(Elf64_Phdr)});
}

std::vector<std::string> ptxOfCubin(std::string_view Bytes) {
  const std::string Aligned(Bytes);
  const ElfFile File(Aligned);
  if (const std::string_view Ptx = File.section(abi::modulefile::PtxSection); !Ptx.empty())
    return {std::string(Ptx.substr(0, Ptx.find('\0')))};
  // Under -lineinfo, ptxas keeps each line for debuggers, though not those that name source lines.
  std::vector<std::string> Texts;
  for (size_t Section = 0; Section < File.sectionCount(); ++Section)
    if (File.nameOf(Section).starts_with(".nv_debug_ptx_txt"))
      std::ranges::replace(Texts.emplace_back(File.contentsOf(Section)), '\0', '\n');
  return Texts;
}

} // namespace waste::binary
