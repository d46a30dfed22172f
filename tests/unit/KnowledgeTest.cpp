#include "devrt/observers/check/Knowledge.h"

#include <gtest/gtest.h>

#include <random>

using namespace waste::check;

namespace {

using Node = Knowledge::Node;

TEST(Knowledge, AFenceShowsWhatCameBeforeIt) {
  Knowledge Graph;
  const Node Known = Graph.add(
      0, {.Block = 7, .Warp = 1, .Lanes = 1, .LastBarrier = 10, .LastWarpFunction = 20}, 30);
  for (const auto &[Thread, Limit] : {std::pair(32, 30), std::pair(33, 20), std::pair(0, 10)}) {
    EXPECT_TRUE(Graph.covers(Known, 7, Thread, Limit - 1)) << Thread;
    EXPECT_FALSE(Graph.covers(Known, 7, Thread, Limit)) << Thread;
  }
  EXPECT_FALSE(Graph.covers(Known, 8, 32, 1));
  EXPECT_FALSE(Graph.covers(0, 7, 32, 1));
}

TEST(Knowledge, LearningNothingNewMakesNoNode) {
  Knowledge Graph;
  const Node First = Graph.add(0, {0, 0, 1, 0, 0}, 1),
             Second = Graph.add(First, {1, 0, 1, 0, 0}, 2);
  EXPECT_EQ(Graph.join(First, 0, 3), First);
  EXPECT_EQ(Graph.join(First, First, 3), First);
  EXPECT_EQ(Graph.join(First, Second, 3), Second);
  EXPECT_EQ(Graph.size(), 2U);
}

/// The model is the vector clock that the graph replaces: for each thread, the time before which
/// its accesses are known.
TEST(Knowledge, AgreesWithVectorClocks) {
  constexpr uint32_t Blocks = 6, Threads = 64;
  using Clock = std::array<Time, Blocks * Threads>;
  for (unsigned Seed = 0; Seed < 20; ++Seed) {
    std::mt19937_64 Random(Seed);
    Knowledge Graph;
    std::vector<std::pair<Node, Clock>> Holders(12);
    for (Time Now = 1; Now <= 200; ++Now) {
      auto &[Known, Model] = Holders[Random() % Holders.size()];
      if (Random() % 3 == 0) {
        const auto &[Other, Its] = Holders[Random() % Holders.size()];
        Known = Graph.join(Known, Other, Now);
        std::ranges::transform(Model, Its, Model.begin(), std::ranges::max);
      } else {
        const Time Barrier = Random() % Now;
        const Fact New{Random() % Blocks, static_cast<uint32_t>(Random() % 2),
                       static_cast<uint32_t>(Random()) | 1, Barrier,
                       Barrier + Random() % (Now - Barrier)};
        Known = Graph.add(Known, New, Now);
        for (uint32_t Thread = 0; Thread < Threads; ++Thread) {
          const Time InWarp = (New.Lanes >> Thread % 32 & 1) != 0 ? Now : New.LastWarpFunction;
          Time &Limit = Model[New.Block * Threads + Thread];
          Limit = std::max(Limit, Thread / 32 == New.Warp ? InWarp : Barrier);
        }
      }
      // Several questions of one node, so that its walk is taken up again.
      for (unsigned Question = 0; Question < 8; ++Question) {
        const uint32_t Who = Random() % Model.size();
        const Time Then = Question % 2 == 0 ? Random() % Now
                                            : Model[Who] - (Model[Who] != 0 && Random() % 2 == 0);
        ASSERT_EQ(Graph.covers(Known, Who / Threads, Who % Threads, Then), Then < Model[Who])
            << "seed " << Seed << " at " << Now;
      }
    }
  }
}

TEST(Knowledge, SaysYesRatherThanWalkForTooLong) {
  Knowledge Graph;
  Node Known = 0;
  for (Time Now = 1; Now <= 5000; ++Now)
    Known = Graph.add(Known, {0, 0, 1, 0, 0}, Now);
  // No node knows of block 1, and each question from another node walks the whole chain.
  EXPECT_FALSE(Graph.covers(Known, 1, 0, 0));
  while (Known > 4000 && !Graph.covers(Known, 1, 0, 0))
    --Known;
  EXPECT_GT(Known, 4000U);
}

} // namespace
