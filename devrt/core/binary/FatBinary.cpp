#include "devrt/core/binary/FatBinary.h"

#include "devrt/base/options/Targets.h"
#include "devrt/ptx/Parser.h"

#include <algorithm>
#include <cstring>
#include <lz4.h>
#include <zstd.h>

namespace waste::binary {
namespace {

constexpr std::string_view WrapperMagic = "\xb1\x43\x62\x46", ContainerMagic = "\x50\xed\x55\xba";

struct Wrapper {
  uint32_t Magic, Version;
  const char *Container;
  const char *const *Linked; ///< In version 2; it ends with a null.
};

static_assert(sizeof(Wrapper) == WrapperSize);

struct ContainerHeader {
  uint32_t Magic;
  uint16_t Version, HeaderSize;
  uint64_t EntriesSize;
};

struct EntryHeader {
  enum Format : uint16_t { Ptx = 1, MachineCode = 2 };
  enum Flag : uint64_t {
    Debug = 0x2,
    Lz4 = 0x2000,
    Zstd = 0x8000,
    OneChip = 0x100000,
    OneFamily = 0x200000
  };

  uint16_t Kind, Version;
  uint32_t HeaderSize;
  uint64_t PaddedSize;
  uint32_t CompressedSize, OptionsOffset;
  uint16_t Minor, Major;
  uint32_t Architecture, NameOffset, NameSize;
  uint64_t Flags, Reserved, FullSize;
};
static_assert(sizeof(EntryHeader) == 64);

struct Entry {
  EntryHeader Header;
  std::string_view WholeHeader, Payload;

  bool isCompressed() const { return Header.Flags & (EntryHeader::Zstd | EntryHeader::Lz4); }

  std::string architecture() const {
    return std::to_string(Header.Architecture) + (Header.Flags & EntryHeader::OneChip     ? "a"
                                                  : Header.Flags & EntryHeader::OneFamily ? "f"
                                                                                          : "");
  }

  std::string target() const {
    return architecture() + (Header.Kind == EntryHeader::Ptx ? "" : "r");
  }

  /// What lies beyond the header is left out.
  std::string_view inHeader(size_t Offset, size_t Size) const {
    return WholeHeader.substr(std::min(Offset, WholeHeader.size()), Size);
  }

  /// The least is the best: PTX that the card could run, the newest first; or else the oldest, if
  /// possible with nothing that needs one chip.
  auto preference(int Capability) const {
    const std::string Name = architecture();
    const CodeTarget Own{Name, static_cast<int>(Header.Architecture)};
    const bool Suits = Own.suits(Capability), IsSpecial = Own.has('a') || Own.has('f');
    return std::tuple(Header.Kind != EntryHeader::Ptx, !Suits, !Suits && IsSpecial,
                      std::abs(int64_t{Own.Number} - Capability), !Own.has('a'), !IsSpecial);
  }
};

template <class Header> std::optional<Header> readHeader(std::string_view Bytes) {
  Header Result{};
  if (Bytes.size() < sizeof Result)
    return std::nullopt;
  Bytes.copy(reinterpret_cast<char *>(&Result), sizeof Result);
  return Result;
}

std::optional<std::vector<Entry>> entriesOf(std::string_view Bytes) {
  std::optional<ContainerHeader> Container = readHeader<ContainerHeader>(Bytes);
  if (!Container || Container->HeaderSize < sizeof *Container ||
      Container->HeaderSize > Bytes.size() ||
      Container->EntriesSize > Bytes.size() - Container->HeaderSize)
    return std::nullopt;
  std::vector<Entry> Entries;
  for (Bytes = Bytes.substr(Container->HeaderSize, Container->EntriesSize); !Bytes.empty();) {
    std::optional<EntryHeader> Header = readHeader<EntryHeader>(Bytes);
    if (!Header || Header->HeaderSize < sizeof *Header || Header->HeaderSize > Bytes.size() ||
        Header->PaddedSize > Bytes.size() - Header->HeaderSize)
      return std::nullopt;
    Entries.push_back({*Header, Bytes.substr(0, Header->HeaderSize),
                       Bytes.substr(Header->HeaderSize, Header->PaddedSize)});
    Bytes.remove_prefix(Header->HeaderSize + Header->PaddedSize);
  }
  return Entries;
}

std::optional<std::string> contentsOf(const Entry &From) {
  // Text shrinks far less than this; the limit keeps a false size from costing memory.
  constexpr uint64_t BestRatio = 1 << 12;
  const EntryHeader &Header = From.Header;
  std::string Text;
  if (From.isCompressed()) {
    std::string_view Packed = From.Payload.substr(0, Header.CompressedSize);
    if (Header.FullSize > std::min(ptx::MaxTextSize, BestRatio * Packed.size()) ||
        Packed.size() > INT32_MAX)
      return std::nullopt;
    Text.assign(Header.FullSize, '\0');
    size_t Size = Header.Flags & EntryHeader::Zstd
                      ? ZSTD_decompress(Text.data(), Text.size(), Packed.data(), Packed.size())
                      : LZ4_decompress_safe(Packed.data(), Text.data(), Packed.size(), Text.size());
    if (Size > Text.size())
      return std::nullopt;
  } else {
    Text = From.Payload;
  }
  if (Header.Kind == EntryHeader::Ptx)
    Text.resize(std::strlen(Text.c_str()));
  return Text;
}

ListedCode describe(const Entry &From) {
  struct Range {
    uint32_t Offset, Size;
  };
  const EntryHeader &Header = From.Header;
  const std::optional<Range> Options =
      readHeader<Range>(From.inHeader(Header.OptionsOffset, sizeof(Range)));
  return {Header.Kind == EntryHeader::Ptx,
          From.architecture(),
          Header.Major,
          Header.Minor,
          From.isCompressed(),
          (Header.Flags & EntryHeader::Debug) != 0,
          From.inHeader(Header.NameOffset, Header.NameSize),
          Options && Header.OptionsOffset != 0 ? From.inHeader(Options->Offset, Options->Size) : "",
          [From] { return contentsOf(From); }};
}

} // namespace

bool isFatBinary(std::string_view Bytes) { return Bytes.starts_with(ContainerMagic); }

size_t sizeOfFatBinary(const void *Start) {
  ContainerHeader Header{};
  std::memcpy(&Header, Start, sizeof Header);
  // A size that no file has is cut short, and is then found to be wrong.
  return Header.EntriesSize > UINT32_MAX ? sizeof Header : Header.HeaderSize + Header.EntriesSize;
}

std::variant<FatBinaryContents, Damage> readFatBinary(std::string_view Bytes, int Capability) {
  std::optional<std::vector<Entry>> Entries = entriesOf(Bytes);
  if (!isFatBinary(Bytes) || !Entries)
    return Damage{"the fat binary is truncated or corrupt"};
  FatBinaryContents Contents;
  for (const Entry &Each : *Entries)
    Contents.Targets += (Contents.Targets.empty() ? "" : ",") + Each.target();
  auto Best = std::ranges::min_element(
      *Entries, {}, [&](const Entry &Each) { return Each.preference(Capability); });
  if (Best != Entries->end() && Best->Header.Kind == EntryHeader::Ptx &&
      !(Contents.Ptx = contentsOf(*Best)))
    return Damage{"the fat binary's PTX cannot be decompressed"};
  return Contents;
}

std::optional<std::vector<ListedCode>> listFatBinary(std::string_view Bytes) {
  const std::optional<std::vector<Entry>> Entries = entriesOf(Bytes);
  if (!isFatBinary(Bytes) || !Entries)
    return std::nullopt;
  std::vector<ListedCode> Listed;
  for (const Entry &Each : *Entries)
    if (Each.Header.Kind == EntryHeader::Ptx || Each.Header.Kind == EntryHeader::MachineCode)
      Listed.push_back(describe(Each));
  return Listed;
}

std::vector<std::string_view> containersOfSection(std::string_view Bytes) {
  std::vector<std::string_view> Containers;
  // The linker pads them with zeros.
  for (size_t Start = 0; (Start = Bytes.find_first_not_of('\0')) != Bytes.npos;) {
    Bytes.remove_prefix(Start);
    const bool IsWhole = isFatBinary(Bytes) && entriesOf(Bytes);
    Containers.push_back(Bytes.substr(0, IsWhole ? sizeOfFatBinary(Bytes.data()) : Bytes.npos));
    Bytes.remove_prefix(Containers.back().size());
  }
  return Containers;
}

std::vector<std::string_view> containersOfWrapper(const void *Data) {
  if (std::strncmp(static_cast<const char *>(Data), WrapperMagic.data(), WrapperMagic.size()) != 0)
    return {};
  const auto &Read = *static_cast<const Wrapper *>(Data);
  std::vector<std::string_view> Containers{{Read.Container, sizeOfFatBinary(Read.Container)}};
  for (const char *const *Next = Read.Version == 2 ? Read.Linked : nullptr; Next && *Next; ++Next)
    Containers.emplace_back(*Next, sizeOfFatBinary(*Next));
  return Containers;
}

} // namespace waste::binary
