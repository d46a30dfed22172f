#include "rewriter/frontend/Relocatable.h"

#include "devrt/base/abi/KernelABI.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/xxhash.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

#include <cstring>

using namespace llvm;

namespace waste {
namespace {

constexpr uint32_t FormatVersion = 1;
constexpr size_t FileIdLength = 16;

struct Header {
  support::ulittle32_t Format, Abi;
  support::ulittle64_t BitcodeSize, BitcodeHash;
  char FileId[FileIdLength];
};

} // namespace

std::string makeFileId(StringRef Path, StringRef Text) {
  uint64_t Hash = xxh3_64bits((Path + utohexstr(xxh3_64bits(Text))).str());
  return utohexstr(Hash, /*LowerCase=*/true, FileIdLength);
}

void embedRelocatableCode(Module &Host, ArrayRef<std::unique_ptr<Module>> Devices,
                          StringRef FileId) {
  std::string Section;
  for (const std::unique_ptr<Module> &Device : Devices) {
    std::string Bitcode;
    raw_string_ostream Out(Bitcode);
    WriteBitcodeToFile(*Device, Out);

    Header Head{};
    Head.Format = FormatVersion;
    Head.Abi = abi::Version;
    Head.BitcodeSize = Bitcode.size();
    Head.BitcodeHash = xxh3_64bits(Bitcode);
    std::memcpy(Head.FileId, FileId.data(), FileIdLength);
    Section.append(reinterpret_cast<const char *>(&Head), sizeof Head).append(Bitcode);
  }
  embedBufferInModule(Host, MemoryBufferRef(Section, ""), RelocatableSection);
}

Expected<std::vector<RelocatableCode>> readRelocatableSection(StringRef Contents) {
  std::vector<RelocatableCode> Files;
  while (!Contents.empty()) {
    if (Contents.size() < sizeof(Header))
      return createStringError("its device code is damaged");
    const auto &Head = *reinterpret_cast<const Header *>(Contents.data());
    if (Head.Format != FormatVersion || Head.Abi > abi::Version)
      return createStringError("a newer version of wastecc made its device code; rebuild it");
    StringRef Bitcode = Contents.substr(sizeof Head, Head.BitcodeSize);
    if (xxh3_64bits(Bitcode) != Head.BitcodeHash)
      return createStringError("its device code is damaged");
    if (std::string FileId(Head.FileId, FileIdLength);
        Files.empty() || Files.back().FileId != FileId)
      Files.push_back({std::move(FileId), {}});
    Files.back().Modules.push_back(Bitcode);
    Contents = Contents.drop_front(sizeof Head + Bitcode.size());
  }
  return Files;
}

} // namespace waste
