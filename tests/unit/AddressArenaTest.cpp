#include "devrt/memory/AddressArena.h"

#include <gmock/gmock.h>

using namespace waste::memory;

namespace {

constexpr uint64_t Base = 0x1000'0000, SlotSize = 4096, SlotCount = 16;
alignas(256) char Real[512];

class Arena : public testing::Test {
protected:
  uint64_t add(uint64_t Size, char *Memory = Real) {
    return Table.add({.Range = {0, Size, Memory, false}});
  }

  AddressArena Table{Base, /*SlotSizeLog2=*/12, SlotCount};
};

TEST_F(Arena, FindsExactlyTheBytesOfAnAllocation) {
  const uint64_t Begin = add(100);
  EXPECT_FALSE(Table.findRegion(Begin - 1));
  EXPECT_EQ(Table.findRegion(Begin)->Memory, Real);
  EXPECT_EQ(Table.findRegion(Begin + 99)->Begin, Begin);
  EXPECT_FALSE(Table.findRegion(Begin + 100));
}

TEST_F(Arena, CoversOnlyItsSlots) {
  EXPECT_FALSE(Table.covers(Base - 1));
  EXPECT_TRUE(Table.covers(Base + SlotCount * SlotSize - 1));
  EXPECT_FALSE(Table.covers(Base + SlotCount * SlotSize));
  EXPECT_FALSE(Table.findNearest(0));
}

TEST_F(Arena, KeepsTheAlignmentOfTheRealMemory) { EXPECT_EQ(add(8, Real + 48) % 256, 48U); }

TEST_F(Arena, BlamesAStrayOnTheAllocationThatItLeft) {
  constexpr uint64_t Size = 3000;
  add(Size);
  const uint64_t Middle = add(Size);
  add(Size);
  EXPECT_EQ(Table.findNearest(Middle - Size)->Range.Begin, Middle);
  EXPECT_EQ(Table.findNearest(Middle + 2 * Size - 1)->Range.Begin, Middle);
}

TEST_F(Arena, RemembersWhatWasFreedAndDoesNotReuseItAtOnce) {
  const uint64_t Old = add(100);
  Table.markFreed(Old);
  const uint64_t New = add(100);
  EXPECT_FALSE(Table.findRegion(Old));
  EXPECT_TRUE(Table.findNearest(Old)->IsFreed);
  EXPECT_THAT(Table.listLive(), testing::ElementsAre(New));
}

TEST_F(Arena, RunsOutAndThenReusesFreedSlots) {
  std::vector<uint64_t> All;
  while (const uint64_t Begin = add(100))
    All.push_back(Begin);
  ASSERT_EQ(All.size(), SlotCount);
  Table.markFreed(All[3]);
  EXPECT_EQ(add(100), All[3]);
}

TEST(LargeArena, KeepsSurvivorsWhileItsTableIsDiscardedAroundThem) {
  AddressArena Table(Base, /*SlotSizeLog2=*/12, /*SlotCount=*/50'000, /*Peers=*/16);
  std::vector<uint64_t> Survivors;
  for (int Turn = 0; Turn < 200'000; ++Turn) {
    const uint64_t Begin = Table.add({.Range = {0, 100, Real, false}});
    ASSERT_TRUE(Table.findRegion(Begin));
    if (Turn % 9001 == 0)
      Survivors.push_back(Begin);
    else
      Table.markFreed(Begin);
  }
  for (const uint64_t Begin : Survivors)
    EXPECT_TRUE(Table.findRegion(Begin));
  EXPECT_THAT(Table.listLive(), testing::UnorderedElementsAreArray(Survivors));
}

} // namespace
