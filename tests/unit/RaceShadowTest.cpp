#include "devrt/observers/check/RaceShadow.h"
#include "devrt/memory/Owner.h"

#include <gtest/gtest.h>

#include <set>

using namespace waste;
using namespace waste::check;

namespace {

const memory::Region Ordinary{PageSize, 1 << 20, nullptr, false};

TEST(Record, ItsFieldsFillItWithoutOverlapping) {
  Record Taken = 0;
  for (const Record Mask : {BytesField::Mask, StrengthField::Mask, RedundantField::Mask,
                            SiteField::Mask, ThreadField::Mask, TimeField::Mask}) {
    EXPECT_EQ(Taken & Mask, 0U);
    Taken |= Mask;
  }
  EXPECT_EQ(Taken, UINT64_MAX);
}

TEST(Record, HoldsTheWarpWithinTheThread) {
  for (uint64_t Thread = 0; Thread < 1024; ++Thread) {
    const Record Access = ThreadField::put(Thread) | ~ThreadField::Mask;
    EXPECT_EQ(ThreadField::of(Access), Thread);
    EXPECT_EQ(WarpField::of(Access), Thread / waste::abi::WarpSize);
  }
}

TEST(Record, ComparesAsItsTimeDoes) {
  EXPECT_LT(TimeField::put(5) | ~TimeField::Mask, TimeField::put(6));
}

TEST(RaceShadow, ArraysAreEmptyAndApartAndServeTheNextLaunch) {
  constexpr size_t MoreThanOneSlab = 600;
  std::set<Record *> OfLaunch[2];
  for (std::set<Record *> &Arrays : OfLaunch) {
    RaceShadow Shadow;
    for (size_t I = 0; I < MoreThanOneSlab; ++I) {
      Record *Array = Shadow.newArray(Ordinary, Ordinary.Begin);
      ASSERT_EQ(std::count(Array, Array + WordsPerPage, 0), WordsPerPage);
      std::fill_n(Array, WordsPerPage, 1);
      Arrays.insert(Array);
    }
    for (Record *Array : Arrays)
      ASSERT_EQ(std::count(Array, Array + WordsPerPage, 1), WordsPerPage);
  }
  EXPECT_EQ(OfLaunch[0].size(), MoreThanOneSlab);
  EXPECT_EQ(OfLaunch[0], OfLaunch[1]);
}

TEST(RaceShadow, HasARecordForEachWordOfAHeapBlock) {
  memory::Owner Own(0);
  const uint64_t Begin = memory::allocateFromHeap(Own, PageSize + 32);
  const memory::Region Block = memory::findRegion(Begin).value();
  RaceShadow Shadow;
  std::set<Record *> Records;
  forEachPage(Block.Begin, Block.Size, [&](uint64_t Address, uint32_t Size) {
    Record *Array = Shadow.newArray(Block, Address);
    for (uint64_t Byte = Address; Byte < Address + Size; Byte += WordSize) {
      Record &Own = Array[Byte % PageSize / WordSize];
      ASSERT_EQ(std::exchange(Own, 1), 0U);
      Records.insert(&Own);
    }
  });
  EXPECT_EQ(Records.size(), WordsPerPage + 8);
  memory::freeToHeap(Begin);
}

TEST(RaceShadow, AFreedPageIsForgottenByEveryLaunch) {
  RaceShadow Running, Waiting;
  for (RaceShadow *Each : {&Running, &Waiting})
    (*Each)[PageSize].Since = (*Each)[2 * PageSize].Since = 9;
  RaceShadow::forgetPageInAll(PageSize + 100);
  for (RaceShadow *Each : {&Running, &Waiting}) {
    EXPECT_EQ((*Each)[PageSize], ShadowPage{});
    EXPECT_EQ((*Each)[2 * PageSize].Since, 9U);
  }
}

} // namespace
