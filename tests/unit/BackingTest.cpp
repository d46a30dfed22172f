#include "devrt/memory/Backing.h"

#include "devrt/memory/Allocation.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

using namespace waste::memory;

namespace {

class BackingOfSize : public testing::TestWithParam<size_t> {};

TEST_P(BackingOfSize, IsAlignedAndApartFromTheNext) {
  Backing Real;
  Real.obtain(16);
  const uint64_t First = addressOf(Real.obtain(GetParam()));
  const uint64_t Second = addressOf(Real.obtain(GetParam()));
  EXPECT_EQ(First % (GetParam() % Backing::Alignment == 0 ? Backing::Alignment : 16), 0U);
  EXPECT_GE(std::max(First, Second) - std::min(First, Second), GetParam());
}

TEST_P(BackingOfSize, IsZeroWhenItIsUsedAgain) {
  Backing Real;
  char *Block = Real.obtain(GetParam());
  std::fill_n(Block, GetParam(), 1);
  Real.giveBack(Block, GetParam());
  char *Again = Real.obtain(GetParam());
  ASSERT_LT(addressOf(Again) - addressOf(Block), GetParam());
  EXPECT_EQ(std::count(Again, Again + GetParam(), 1), 0);
}

INSTANTIATE_TEST_SUITE_P(SmallAndLarge, BackingOfSize,
                         testing::Values(1, 256, 5000, 1 << 20, (3 << 20) + 256));

TEST(Backing, UsesFreedBlocksForOtherSizes) {
  Backing Real;
  std::vector<char *> Blocks(6000);
  std::ranges::generate(Blocks, [&] { return Real.obtain(1024); });
  for (char *Block : Blocks)
    Real.giveBack(Block, 1024);
  EXPECT_EQ(Real.obtain(500'000), Blocks.front());
}

TEST(Backing, KeepsBlocksApartAndZeroedThroughEveryStage) {
  Backing Real;
  std::mt19937 Random(1);
  std::vector<std::span<char>> Live;
  for (int Round = 0; Round < 4; ++Round) {
    while (Live.size() < 3000) {
      const size_t Size = 1 + Random() % (size_t{2} << Random() % 19);
      const std::span Block = Live.emplace_back(Real.obtain(Size), Size);
      ASSERT_EQ(
          addressOf(Block.data()) % (Size % Backing::Alignment == 0 ? Backing::Alignment : 16), 0U);
      ASSERT_EQ(std::ranges::count(Block, 0), Size);
      std::ranges::fill(Block, static_cast<char>(Size | 1));
    }
    std::ranges::shuffle(Live, Random);
    for (; Live.size() > 200; Live.pop_back()) {
      const std::span Block = Live.back();
      ASSERT_EQ(std::ranges::count(Block, static_cast<char>(Block.size() | 1)), Block.size());
      Real.giveBack(Block.data(), Block.size());
    }
  }
}

TEST(Backing, RefusesMoreThanTheAddressSpace) {
  EXPECT_EQ(Backing().obtain(size_t{1} << 60), nullptr);
}

} // namespace
