// What the workers of a launch use at the same time.
#include "devrt/base/report/Repeats.h"
#include "devrt/engine/exec/Gate.h"
#include "devrt/engine/exec/Shares.h"
#include "devrt/memory/Memory.h"
#include "devrt/memory/Owner.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>
#include <thread>

using namespace waste;

namespace {

constexpr unsigned Workers = 4;

template <class Function> void onEachWorker(Function Body) {
  std::jthread Threads[Workers];
  for (unsigned Number = 0; Number < Workers; ++Number)
    Threads[Number] = std::jthread([=] { Body(platform::WorkerNumber = Number); });
}

TEST(Shares, StartsEachWorkerAtItsOwnAndThenAtTheNext) {
  exec::Shares Divided({10, 7}, 2);
  for (const auto [First, Count] : {exec::ClusterRange{14, 2}, {16, 1}, {10, 2}, {12, 2}, {0, 0}}) {
    const exec::ClusterRange Taken = Divided.take(/*Worker=*/1, 2);
    EXPECT_EQ(Taken.First, First);
    EXPECT_EQ(Taken.Count, Count);
  }
}

TEST(Shares, GivesEachClusterOnce) {
  for (const uint64_t Count : {1, 3, 100'003}) {
    exec::Shares Divided({0, Count}, Workers);
    std::vector<std::atomic<unsigned>> Takings(Count);
    onEachWorker([&](unsigned Number) {
      for (exec::ClusterRange Next; (Next = Divided.take(Number, 1 + Number)).Count != 0;)
        for (uint64_t Cluster = Next.First; Cluster < Next.First + Next.Count; ++Cluster)
          ++Takings.at(Cluster);
    });
    EXPECT_EQ(std::ranges::count_if(Takings, [](unsigned Times) { return Times == 1; }), Count);
  }
}

TEST(Gate, OpensWhenAllThatAreLeftHaveArrived) {
  exec::Gate Barrier;
  Barrier.expect(5);
  Barrier.arrive(3);
  Barrier.leaveForGood(/*LastArrival=*/1);
  Barrier.arrive(1);
  EXPECT_EQ(Barrier.openings(), 0U);
  Barrier.leaveForGood(/*LastArrival=*/0);
  EXPECT_EQ(Barrier.openings(), 1U);
  Barrier.arrive(2);
  Barrier.leaveForGood(/*LastArrival=*/1);
  EXPECT_EQ(Barrier.openings(), 2U);
}

TEST(Gate, KnowsALeaversArrivalAfterAnyNumberOfOpenings) {
  exec::Gate Barrier;
  for (unsigned Round = 0; Round < 70'000; ++Round) {
    Barrier.expect(3);
    const uint64_t Next = Barrier.nextOpening();
    Barrier.arrive(1);
    Barrier.leaveForGood(Next);
    Barrier.leaveForGood(0);
    ASSERT_EQ(Barrier.nextOpening(), Next);
    Barrier.arrive(1);
    ASSERT_EQ(Barrier.openings(), Next);
  }
}

TEST(Gate, ShowsEachWorkerWhatTheOthersWroteBefore) {
  constexpr unsigned RoundsEach = 50;
  exec::Gate Barrier;
  Barrier.expect(Workers);
  unsigned Written[2][Workers] = {};
  onEachWorker([&](unsigned Number) {
    uint64_t Opening = 0;
    for (unsigned Round = 1; Round <= RoundsEach * (Number + 1); ++Round) {
      Written[Round % 2][Number] = Round;
      Opening = Barrier.nextOpening();
      Barrier.arrive(1);
      while (Barrier.openings() < Opening)
        std::this_thread::yield();
      EXPECT_EQ(Written[Round % 2][Workers - 1], Round);
    }
    Barrier.leaveForGood(Opening);
  });
}

class DeviceHeap : public testing::Test {
protected:
  static constexpr uint64_t Size = 100, Count = 5000;

  void SetUp() override { ASSERT_TRUE(memory::setHeapLimit(Own, Count * Size)); }
  void TearDown() override { memory::releaseAll(Own); }

  std::vector<uint64_t> takeAll() {
    std::vector<uint64_t> Blocks;
    while (const uint64_t Block = memory::allocateFromHeap(Own, Size))
      Blocks.push_back(Block);
    return Blocks;
  }

  memory::Owner Own{0};
};

TEST_F(DeviceHeap, GivesAllWorkersTogetherExactlyItsLimit) {
  std::vector<uint64_t> Taken[Workers];
  onEachWorker([&](unsigned Number) { Taken[Number] = takeAll(); });
  std::set<char *> Memories;
  for (const std::vector<uint64_t> &Blocks : Taken)
    for (const uint64_t Block : Blocks)
      Memories.insert(memory::findRegion(Block)->Memory);
  EXPECT_EQ(Memories.size(), Count);
}

TEST_F(DeviceHeap, GivesOneWorkerWhatOthersHaveFreed) {
  onEachWorker([&](unsigned) {
    for (unsigned Turn = 0; Turn < Count; ++Turn)
      EXPECT_TRUE(memory::freeToHeap(memory::allocateFromHeap(Own, Size)));
  });
  EXPECT_EQ(takeAll().size(), Count);
}

TEST_F(DeviceHeap, LetsAnyWorkerFreeABlockButOnlyOnce) {
  const std::vector<uint64_t> Blocks = takeAll();
  EXPECT_FALSE(memory::freeToHeap(Blocks[0] + 16));
  EXPECT_FALSE(memory::setHeapLimit(Own, Size));
  std::atomic<uint64_t> Freed = 0;
  onEachWorker([&](unsigned) { Freed += std::ranges::count_if(Blocks, memory::freeToHeap); });
  EXPECT_EQ(Freed, Count);
  EXPECT_EQ(memory::explainStray(Blocks.back(), 4).Kind, report::Kind::UseAfterFree);
  EXPECT_TRUE(memory::setHeapLimit(Own, Size));
}

TEST_F(DeviceHeap, KeepsOwnersApart) {
  memory::Owner Other(0);
  const uint64_t Kept = memory::allocateFromHeap(Own, Size);
  const uint64_t Brief = memory::allocateFromHeap(Own, Size);
  uint64_t Leaked[Workers];
  onEachWorker([&](unsigned Number) { Leaked[Number] = memory::allocateFromHeap(Other, Size); });
  EXPECT_TRUE(memory::freeToHeap(Brief));
  EXPECT_TRUE(std::ranges::all_of(Leaked, [](uint64_t At) { return !!memory::findRegion(At); }));
  memory::releaseAll(Other);
  EXPECT_TRUE(std::ranges::none_of(Leaked, [](uint64_t At) { return !!memory::findRegion(At); }));
  EXPECT_TRUE(memory::findRegion(Kept));
  EXPECT_EQ(takeAll().size(), Count - 1);
}

TEST(ManagedMemory, IsFoundByEachWorkerWhileOthersAllocate) {
  onEachWorker([](unsigned) {
    for (unsigned Turn = 0; Turn < 200; ++Turn) {
      const uint64_t Begin =
          memory::allocate({.Range = {0, 64, nullptr, false}, .From = memory::Origin::Managed});
      EXPECT_EQ(memory::findRegion(Begin + 63).value_or(memory::Region{}).Begin, Begin);
      EXPECT_TRUE(memory::release(Begin, memory::Origin::Managed));
    }
  });
}

TEST(Repeats, AreAllCountedWhileTheTableGrows) {
  constexpr uint32_t Turns = 1000;
  report::RepeatTable Table;
  report::Repeats &First = Table.add({7, report::Kind::Race, false, "a.cu"});
  onEachWorker([&](unsigned Number) {
    for (uint32_t Turn = 0; Turn < Turns; ++Turn) {
      if (Number == 0)
        Table.add({Turn, report::Kind::Race, false, "b.cu"});
      Table.find({7, report::Kind::Race, false, "a.cu"})->countOne();
    }
  });
  EXPECT_EQ(First.total(), Workers * Turns);
  EXPECT_EQ(Table.find({7, report::Kind::Race, false, "b.cu"})->total(), 0U);
  EXPECT_FALSE(Table.find({7, report::Kind::Race, true, "a.cu"}));
}

} // namespace
