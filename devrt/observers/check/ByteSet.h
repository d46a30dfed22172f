// A set of the bytes of one page. Most are one range, which takes no bitmap.
#pragma once

#include "devrt/observers/check/PageTable.h"

#include <bit>
#include <optional>

namespace waste::check {

/// A range must lie within a page, and not be empty.
class ByteSet {
public:
  void add(uint64_t Address, uint32_t Size) {
    const uint32_t First = Address % PageSize;
    if (!Words && Begin != End && (First > End || First + Size < Begin))
      makeBitmap();
    if (Words)
      mark(First, Size);
    Begin = Begin == End ? First : std::min(Begin, First);
    End = std::max(End, First + Size);
  }

  bool hasAll(uint64_t Address, uint32_t Size) const {
    const uint32_t First = Address % PageSize;
    uint64_t Missing = First < Begin || First + Size > End;
    if (Words)
      forEachWord(First, Size, [&](size_t I, uint64_t Bits) { Missing |= Bits & ~(*Words)[I]; });
    return Missing == 0;
  }
  bool hasAll(const ByteSet &Other) const {
    if (!Words || !Other.Words)
      return Other.Begin == Other.End || hasAll(Other.Begin, Other.End - Other.Begin);
    return std::ranges::equal(*Words, *Other.Words,
                              [](auto Ours, auto Its) { return !(Its & ~Ours); });
  }

  /// The address of the range's first byte that is in the set.
  std::optional<uint64_t> find(uint64_t Address, uint32_t Size) const {
    const uint64_t Page = Address - Address % PageSize;
    const uint32_t First = std::max<uint32_t>(Address - Page, Begin);
    const uint32_t Last = std::min<uint32_t>(Address - Page + Size, End);
    if (First >= Last)
      return std::nullopt;
    if (!Words)
      return Page + First;
    std::optional<uint64_t> Found;
    forEachWord(First, Last - First, [&](size_t I, uint64_t Bits) {
      if (!Found && (Bits & (*Words)[I]))
        Found = Page + I * WordBits + std::countr_zero(Bits & (*Words)[I]);
    });
    return Found;
  }

private:
  static constexpr size_t WordBits = 64;
  using Bitmap = std::array<uint64_t, PageSize / WordBits>;

  template <class Visitor> static void forEachWord(size_t First, uint32_t Size, Visitor Visit) {
    size_t Last = First + Size - 1, Index = First / WordBits;
    uint64_t Bits = UINT64_MAX << First % WordBits;
    for (; Index < Last / WordBits; ++Index, Bits = UINT64_MAX)
      Visit(Index, Bits);
    Visit(Index, Bits & UINT64_MAX >> (WordBits - 1 - Last % WordBits));
  }

  void makeBitmap() {
    Words = std::make_unique<Bitmap>();
    mark(Begin, End - Begin);
  }
  void mark(uint32_t First, uint32_t Size) {
    forEachWord(First, Size, [&](size_t I, uint64_t Bits) { (*Words)[I] |= Bits; });
  }

  uint32_t Begin = 0, End = 0;   ///< All its bytes are between these.
  std::unique_ptr<Bitmap> Words; ///< Null if it has all of those.
};

} // namespace waste::check
