#include "devrt/memory/Memory.h"

#include "devrt/memory/Describe.h"
#include "devrt/memory/Hints.h"
#include "devrt/memory/Padding.h"

#include <gtest/gtest.h>

using namespace waste;
using namespace waste::memory;

namespace {

uint64_t allocateBytes(uint64_t Size, Origin From) {
  return allocate({.Range = {0, Size, nullptr, false}, .From = From});
}

bool registerRange(char *Begin, uint64_t Size) {
  return borrow({.Range = {addressOf(Begin), Size, nullptr, false}, .From = Origin::Registered});
}

TEST(HostRanges, MayTouchButNotOverlap) {
  static char Bytes[300];
  ASSERT_TRUE(registerRange(Bytes + 100, 100));
  EXPECT_FALSE(registerRange(Bytes + 199, 10));
  EXPECT_FALSE(registerRange(Bytes, 101));
  EXPECT_TRUE(registerRange(Bytes + 200, 100));
  EXPECT_EQ(findRegion(addressOf(Bytes + 200))->Memory, Bytes + 200);
}

TEST(HostRanges, AreNotFoundInAThreadsCacheOnceFreed) {
  const uint64_t Begin = allocateBytes(64, Origin::Pinned);
  ASSERT_TRUE(findRegion(Begin));
  ASSERT_TRUE(release(Begin, Origin::Pinned));
  EXPECT_FALSE(findRegion(Begin));
  EXPECT_EQ(explainStray(Begin, 4).Kind, report::Kind::UseAfterFree);
}

TEST(Memory, IsReleasedOnlyOnceAndOnlyAsItWasAllocated) {
  const uint64_t Before = freeDeviceMemory(0);
  const uint64_t Begin = allocateBytes(1000, Origin::Device);
  EXPECT_EQ(freeDeviceMemory(0), Before - 1000);
  EXPECT_FALSE(isHostMemory(Begin));
  EXPECT_FALSE(release(Begin + 1, Origin::Device));
  EXPECT_FALSE(release(Begin, Origin::Pinned));
  EXPECT_TRUE(release(Begin, Origin::Device));
  EXPECT_FALSE(release(Begin, Origin::Device));
  EXPECT_EQ(freeDeviceMemory(0), Before);
}

TEST(Memory, HasAGpusAlignmentAtEverySize) {
  for (uint64_t Size = 1; Size < 6000; Size += 97) {
    const Region Range = *findRegion(allocateBytes(Size, Origin::Device));
    EXPECT_EQ(Range.Begin % 256, 0U);
    EXPECT_EQ(addressOf(Range.Memory) % 64, 0U);
    EXPECT_EQ(allocateBytes(Size, Origin::Managed) % 256, 0U);
  }
}

TEST(Memory, IsDescribedFromItsNearerEnd) {
  const uint64_t Begin = allocate({.Range = {0, 80, nullptr, false}, .From = Origin::Variable});
  EXPECT_EQ(describePlace(Begin - 1), "1 byte before the start of an 80-byte device variable");
  EXPECT_EQ(describePlace(Begin + 8), "at offset 8 of an 80-byte device variable");
  EXPECT_EQ(describePlace(Begin + 84), "4 bytes past the end of an 80-byte device variable");
  EXPECT_FALSE(explainStray(Begin + 84, 4).GpuFaults);
  EXPECT_TRUE(explainStray(8, 4).GpuFaults);
}

TEST(Memory, IsNamedAfterThePointerThatItsLineSets) {
  EXPECT_EQ(pointerNameIn("CHECK(cudaMalloc((void **)&d_in, n));"), "d_in");
  EXPECT_EQ(pointerNameIn("if (a && cudaHostAlloc(&(p->rows[i]), n, 0))"), "p->rows[i]");
  EXPECT_EQ(pointerNameIn("cudaMalloc(out, n & 3);"), "");
  EXPECT_EQ(pointerNameIn("cudaMalloc(&a, n); cudaMalloc(&b, n);"), "");
  EXPECT_EQ(pointerNameIn("Buffer b(&x, 3);"), "");
}

TEST(Padding, ShowsTheNearestChangedByteAndIsThenWholeAgain) {
  const Allocation Block = *findAllocation(allocateBytes(100, Origin::Device));
  EXPECT_FALSE(repairPadding(Block));
  *findPadding(Block.Range.Begin - 3, 1) = 0;
  *findPadding(Block.Range.Begin - 32, 1) = 0;
  const std::optional<Damage> Found = repairPadding(Block);
  ASSERT_TRUE(Found);
  EXPECT_EQ(Found->Address, Block.Range.Begin - 3);
  EXPECT_EQ(Found->Bytes, 2U);
  EXPECT_FALSE(repairPadding(Block));
  EXPECT_EQ(findPadding(Block.Range.Begin + 130, 4), nullptr);
}

TEST(Padding, IsVerifiedInTurnsThatReachEveryAllocation) {
  ExposedPadding Exposed;
  std::vector<Region> Ranges(10);
  for (Region &Range : Ranges)
    Exposed.add(Range = *findRegion(allocateBytes(100, Origin::Device)));
  Ranges[2].Memory[100] = Ranges[5].Memory[-1] = Ranges[9].Memory[131] = 0;
  Exposed.remove(Ranges[2].Begin);
  std::set<uint64_t> Damaged;
  for (int Turn = 0; Turn < 3; ++Turn)
    for (const uint64_t Begin : Exposed.findDamaged(3))
      Damaged.insert(Begin);
  EXPECT_EQ(Damaged, (std::set{Ranges[5].Begin, Ranges[9].Begin}));
}

TEST(PageHints, HoldForARangeOnlyIfTheyDoForEachPage) {
  PageHints Pages;
  Pages.change(4095, 2, [](Hints &Page) { Page.Preferred = 1; });
  EXPECT_EQ(Pages.common(0, 8192).Preferred, 1);
  EXPECT_EQ(Pages.common(0, 8193).Preferred, Hints::Nowhere);
}

} // namespace
