#include "devrt/core/binary/Objects.h"

#include "devrt/core/binary/ElfFile.h"

#include <algorithm>
#include <ar.h>
#include <charconv>

namespace waste::binary {
namespace {

std::optional<std::vector<std::string_view>> membersOf(std::string_view Bytes) {
  if (!Bytes.starts_with(ARMAG))
    return std::vector{Bytes};
  std::vector<std::string_view> Members;
  for (Bytes.remove_prefix(SARMAG); !Bytes.empty();) {
    ar_hdr Header{};
    size_t Size = SIZE_MAX;
    Bytes.remove_prefix(Bytes.copy(reinterpret_cast<char *>(&Header), sizeof Header));
    std::from_chars(std::begin(Header.ar_size), std::end(Header.ar_size), Size);
    if (Size > Bytes.size())
      return std::nullopt;
    Members.push_back(Bytes.substr(0, Size));
    Bytes.remove_prefix(std::min(Size + Size % 2, Bytes.size()));
  }
  return Members;
}

} // namespace

std::optional<std::vector<std::string>> fatBinariesOfObjects(std::string_view Bytes) {
  std::optional<std::vector<std::string_view>> Members = membersOf(Bytes);
  if (!Members)
    return std::nullopt;
  std::vector<std::string> Found;
  for (std::string_view Member : *Members) {
    const std::string Aligned(Member);
    if (std::string_view Code = ElfFile(Aligned).section("__nv_relfatbin"); !Code.empty())
      Found.emplace_back(Code);
  }
  return Found.empty() && !Members->empty() ? std::nullopt : std::optional(std::move(Found));
}

} // namespace waste::binary
