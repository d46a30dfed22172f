#include "devrt/observers/check/Ledger.h"

#include "devrt/memory/Memory.h"

#include <gtest/gtest.h>

#include <random>

using namespace waste;
using namespace waste::check;

namespace {

/// Steps are ordered only if they are on one stream.
struct StreamStep : Step {
  StreamStep(unsigned Stream, unsigned Number) : Stream(Stream), Number(Number) {}

  bool precedes(const Step &Later) const override {
    const auto &Other = static_cast<const StreamStep &>(Later);
    return Stream == Other.Stream && Number <= Other.Number;
  }
  report::Location place() const override { return {}; }
  void noteHostMemory(uint64_t, uint64_t, bool, const waste::abi::EventSite &) const override {}
  void noteSignalToHost() const override {}
  bool mayGetHelp(const std::atomic<exec::Pace> *) const override { return false; }

  unsigned Stream, Number;
};

void touch(LedgerPage &Page, unsigned Stream, unsigned Number, Use How, uint64_t Offset,
           uint32_t Size) {
  Page.enter(std::make_shared<StreamStep>(Stream, Number));
  Page.record(How, Offset, Size, nullptr);
}

uint64_t allocateBytes(uint64_t Size, memory::Origin From) {
  return memory::allocate({.Range = {0, Size, nullptr, false}, .From = From});
}

TEST(Ledger, OnlyReadsAndOnlySignalsGoTogether) {
  for (const Use First : {Use::Read, Use::Write, Use::Signal}) {
    EXPECT_TRUE(conflict(First, Use::Write));
    EXPECT_EQ(conflict(First, Use::Read), First != Use::Read);
    EXPECT_EQ(conflict(First, Use::Signal), First != Use::Signal);
  }
}

/// The model forgets nothing. A run is short enough for the page to drop only what is redundant.
TEST(Ledger, FindsTheConflictsThatAFullHistoryHas) {
  struct Access {
    unsigned Stream;
    Use How;
    uint64_t Begin, End;
  };
  for (unsigned Seed = 0; Seed < 3000; ++Seed) {
    std::mt19937_64 Random(Seed);
    LedgerPage Page(0);
    std::vector<Access> History;
    for (unsigned Number = 0; Number < 9; ++Number) {
      const uint64_t Begin = Random() % 3;
      const Access New{static_cast<unsigned>(Random() % 3), static_cast<Use>(Random() % 3), Begin,
                       Begin + 1 + Random() % 3};
      touch(Page, New.Stream, Number, New.How, New.Begin, New.End - New.Begin);
      const bool IsFound = std::ranges::any_of(Page.concurrent(), [&](const Touch *Old) {
        return conflict(Old->How, New.How) && Old->Bytes.find(New.Begin, New.End - New.Begin);
      });
      const bool Exists = std::ranges::any_of(History, [&](const Access &Old) {
        return Old.Stream != New.Stream && conflict(Old.How, New.How) && Old.Begin < New.End &&
               New.Begin < Old.End;
      });
      ASSERT_EQ(IsFound, Exists) << "seed " << Seed << ", step " << Number;
      History.push_back(New);
    }
  }
}

TEST(Ledger, AStreamThatRepeatsItselfPushesNoOtherOut) {
  LedgerPage Page(0);
  touch(Page, 0, 0, Use::Write, 0, 4);
  for (unsigned Number = 0; Number < 100; ++Number)
    touch(Page, 1, Number, Use::Write, 100, 4);
  ASSERT_EQ(Page.concurrent().size(), 1U);
  EXPECT_TRUE(Page.concurrent()[0]->Bytes.hasAll(0, 4));
}

TEST(Ledger, KeepsTheLatestEightTouchesOfAPage) {
  LedgerPage Page(0);
  for (unsigned Stream = 0; Stream <= 100; ++Stream)
    touch(Page, Stream, 0, Use::Write, Stream, 1);
  ASSERT_EQ(Page.concurrent().size(), 8U);
  EXPECT_TRUE(Page.concurrent().front()->Bytes.hasAll(92, 1));
}

TEST(Ledger, AStepThatComesBackAddsToItsOwnTouch) {
  constexpr waste::abi::EventSite First{"a.cu", 3, 1, 0,  4, 0,      0, waste::abi::Event::Write,
                                        {},     0, 0, {}, 0, nullptr};
  const std::shared_ptr<const Step> Kernel = std::make_shared<StreamStep>(0, 0),
                                    Other = std::make_shared<StreamStep>(1, 0);
  LedgerPage Page(0);
  Page.enter(Kernel);
  Page.record(Use::Write, 0, 4, &First);
  Page.enter(Other);
  Page.enter(Kernel);
  Page.record(Use::Write, 4, 4, nullptr);
  Page.enter(Other);
  ASSERT_EQ(Page.concurrent().size(), 1U);
  EXPECT_TRUE(Page.concurrent()[0]->Bytes.hasAll(0, 8));
  EXPECT_EQ(Page.concurrent()[0]->Place.Line, 3U);
}

TEST(Ledger, ForgetsFreedMemoryAndKeepsTheRest) {
  constexpr uint64_t Large = 2000 * PageSize;
  const uint64_t Kept = allocateBytes(64, memory::Origin::Device),
                 Freed = allocateBytes(Large, memory::Origin::Device);
  Ledger Book;
  Book.pageOf(Kept);
  forEachPage(Freed, Large, [&](uint64_t Address, uint32_t) { Book.pageOf(Address); });
  memory::release(Freed, memory::Origin::Device);
  Book.forgetFreedMemory();
  EXPECT_EQ(Book.pageOf(Kept + 1).Witness, Kept);
  EXPECT_EQ(Book.pageOf(Freed + 1).Witness, Freed + 1);
  memory::release(Kept, memory::Origin::Device);
}

} // namespace
