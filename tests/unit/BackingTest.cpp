#include "devrt/memory/Backing.h"

#include "devrt/memory/Allocation.h"

#include <gtest/gtest.h>

#include <algorithm>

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
  ASSERT_EQ(Real.obtain(GetParam()), Block);
  EXPECT_EQ(std::count(Block, Block + GetParam(), 1), 0);
}

INSTANTIATE_TEST_SUITE_P(SmallAndLarge, BackingOfSize,
                         testing::Values(1, 256, 5000, 1 << 20, (3 << 20) + 256));

TEST(Backing, RefusesMoreThanTheAddressSpace) {
  EXPECT_EQ(Backing().obtain(size_t{1} << 60), nullptr);
}

} // namespace
