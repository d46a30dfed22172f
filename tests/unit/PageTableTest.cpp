// Each random test does the same to the real thing and to a naive model.
#include "devrt/observers/check/PageTable.h"
#include "devrt/observers/check/ByteSet.h"

#include <gtest/gtest.h>

#include <map>
#include <random>
#include <vector>

using namespace waste::check;

namespace {

using Pieces = std::vector<std::pair<uint64_t, uint32_t>>;

Pieces piecesOf(uint64_t Address, uint64_t Size) {
  Pieces Found;
  forEachPage(Address, Size,
              [&](uint64_t Begin, uint32_t Bytes) { Found.emplace_back(Begin, Bytes); });
  return Found;
}

TEST(ForEachPage, CutsAtPageBoundaries) {
  EXPECT_EQ(piecesOf(100, 0), Pieces());
  EXPECT_EQ(piecesOf(4096, 4096), (Pieces{{4096, 4096}}));
  EXPECT_EQ(piecesOf(4095, 4098), (Pieces{{4095, 1}, {4096, 4096}, {8192, 1}}));
}

TEST(PageTable, AgreesWithAMap) {
  std::mt19937_64 Random(1);
  PageTable<uint64_t> Table;
  std::map<uint64_t, uint64_t> Model;
  for (unsigned Turn = 1; Turn <= 100000; ++Turn) {
    // Few pages of each chunk, so that chunks become empty, and more chunks than the cache holds.
    const uint64_t Chunk = Random() % 2 == 0 ? Random() % 4 : Random() % 600;
    const uint64_t Page = Chunk * 64 + Random() % 2 * 63;
    const uint64_t Address = Page * PageSize + Random() % PageSize;
    if (Turn % 5000 == 0) {
      Table.keepIf([](uint64_t Value) { return Value % 3 == 1; });
      std::erase_if(Model, [](const auto &Entry) { return Entry.second % 3 != 1; });
    } else if (Random() % 2 == 0) {
      ASSERT_EQ(Table.take(Address), std::exchange(Model[Page], 0)) << "turn " << Turn;
    } else {
      ASSERT_EQ(std::exchange(Table[Address], Turn), std::exchange(Model[Page], Turn))
          << "turn " << Turn;
    }
  }
}

TEST(PageTable, NeverMovesAnEntry) {
  PageTable<int> Table;
  const int *First = &Table[0];
  for (uint64_t Page = 1; Page < 100000; Page += 7)
    Table[Page * PageSize] = 1;
  EXPECT_EQ(&Table[PageSize - 1], First);
}

TEST(ByteSet, AgreesWithAFlagForEachByte) {
  constexpr uint64_t Page = 77 * PageSize;
  std::mt19937_64 Random(2);
  ByteSet Set;
  std::array<bool, PageSize> Model{};
  for (unsigned Turn = 0; Turn < 30000; ++Turn) {
    const uint32_t Longest = 1U << Random() % 13, Size = 1 + Random() % Longest;
    const uint64_t Offset = Random() % (PageSize + 1 - Size);
    bool *const Begin = Model.data() + Offset, *const End = Begin + Size;
    const bool *First = std::find(Begin, End, true);
    ASSERT_EQ(Set.hasAll(Page + Offset, Size), std::find(Begin, End, false) == End)
        << "turn " << Turn;
    ASSERT_EQ(Set.find(Page + Offset, Size),
              First == End ? std::nullopt : std::optional(Page + (First - Model.data())))
        << "turn " << Turn;

    ByteSet Range;
    Range.add(Offset, Size);
    ASSERT_EQ(Set.hasAll(Range), Set.hasAll(Offset, Size)) << "turn " << Turn;

    if (Random() % 2 == 0) {
      Set.add(Page + Offset, Size);
      std::fill(Begin, End, true);
    } else if (Random() % 4 == 0) {
      Set = ByteSet();
      Model = {};
    }
  }
}

} // namespace
