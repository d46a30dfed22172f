// A set of the bytes of one page.
#pragma once

#include "devrt/observers/check/PageTable.h"

#include <bit>
#include <optional>

namespace waste::check {

/// A range must lie within a page, and not be empty.
class ByteSet {
public:
  void add(uint64_t Address, uint32_t Size) {
    forEachWord(Address, Size, [&](size_t I, uint64_t Bits) { Words[I] |= Bits; });
  }
  void remove(uint64_t Address, uint32_t Size) {
    forEachWord(Address, Size, [&](size_t I, uint64_t Bits) { Words[I] &= ~Bits; });
  }

  bool hasAll(uint64_t Address, uint32_t Size) const {
    uint64_t Missing = 0;
    forEachWord(Address, Size, [&](size_t I, uint64_t Bits) { Missing |= Bits & ~Words[I]; });
    return Missing == 0;
  }
  bool hasAll(const ByteSet &Other) const {
    return std::ranges::equal(Words, Other.Words,
                              [](auto Ours, auto Its) { return !(Its & ~Ours); });
  }

  /// The address of the range's first byte that is in the set.
  std::optional<uint64_t> find(uint64_t Address, uint32_t Size) const {
    std::optional<uint64_t> Found;
    forEachWord(Address, Size, [&](size_t I, uint64_t Bits) {
      if (!Found && (Bits & Words[I]))
        Found = Address - Address % PageSize + I * WordBits + std::countr_zero(Bits & Words[I]);
    });
    return Found;
  }

private:
  static constexpr size_t WordBits = 64;

  template <class Visitor> static void forEachWord(uint64_t Address, uint32_t Size, Visitor Visit) {
    size_t First = Address % PageSize, Last = First + Size - 1, Index = First / WordBits;
    uint64_t Bits = UINT64_MAX << First % WordBits;
    for (; Index < Last / WordBits; ++Index, Bits = UINT64_MAX)
      Visit(Index, Bits);
    Visit(Index, Bits & UINT64_MAX >> (WordBits - 1 - Last % WordBits));
  }

  std::array<uint64_t, PageSize / WordBits> Words{};
};

} // namespace waste::check
