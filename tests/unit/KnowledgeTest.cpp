#include "devrt/observers/check/Knowledge.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

using namespace waste::check;

namespace {

TEST(Knowledge, ATimeHoldsForAllTheThreadsBelowIt) {
  const Knowledge Known = Knowledge::ofBlock(7, 10) | Knowledge::ofLanes(7, 1, UINT32_MAX, 20) |
                          Knowledge::ofLanes(7, 1, 1, 30);
  for (const auto &[Thread, Limit] : {std::pair(32U, 30U), {33, 20}, {0, 10}}) {
    EXPECT_TRUE(Known.covers({7, Thread, Limit - 1})) << Thread;
    EXPECT_FALSE(Known.covers({7, Thread, Limit})) << Thread;
  }
  EXPECT_TRUE(Known.coversWarp({7, 32, 19}));
  EXPECT_FALSE(Known.coversWarp({7, 32, 20}));
  EXPECT_FALSE(Known.covers({8, 32, 1}));
  EXPECT_FALSE(Known.covers({7, 32, 1}, Knowledge::Flags));
  EXPECT_FALSE(Knowledge().covers({7, 32, 1}));
}

TEST(Knowledge, LearningNothingNewMakesNoNode) {
  const Knowledge First = Knowledge::ofLanes(0, 0, 5, 1), Both = First | Knowledge::ofBlock(9, 2);
  EXPECT_EQ(First | Knowledge(), First);
  EXPECT_EQ(First | Both, Both);
  EXPECT_EQ(Both | Knowledge::ofLanes(9, 3, 1, 2), Both);
}

TEST(Knowledge, AgreesWithVectorClocks) {
  constexpr uint32_t Blocks[] = {0, 1, 9, 4096, UINT32_MAX}, Threads = 64;
  using Clock = std::array<Time, std::size(Blocks) * Threads>;
  for (unsigned Seed = 0; Seed < 20; ++Seed) {
    std::mt19937 Random(Seed);
    std::vector<std::pair<Knowledge, Clock>> Holders(12);
    for (Time Now = 1; Now <= 200; ++Now) {
      auto &[Known, Model] = Holders[Random() % Holders.size()];
      if (Random() % 3 == 0) {
        const auto &[Other, Its] = Holders[Random() % Holders.size()];
        Known |= Other;
        std::ranges::transform(Model, Its, Model.begin(), std::ranges::max);
      } else {
        const uint32_t Block = Random() % std::size(Blocks), Warp = Random() % 3;
        const uint32_t Masks[] = {UINT32_MAX, 0xff00ff01, static_cast<uint32_t>(Random())};
        const uint32_t Lanes = Masks[Random() % 3];
        const Time Before = Random() % Now;
        Known |= Warp == 2 ? Knowledge::ofBlock(Blocks[Block], Before)
                           : Knowledge::ofLanes(Blocks[Block], Warp, Lanes, Before);
        for (uint32_t Thread = 0; Thread < Threads; ++Thread)
          if (Time &Limit = Model[Block * Threads + Thread];
              Warp == 2 || (Thread / 32 == Warp && (Lanes >> Thread % 32 & 1) != 0))
            Limit = std::max(Limit, Before);
      }
      for (uint32_t Who = 0; Who < Model.size(); ++Who) {
        const Stamp Limit{Blocks[Who / Threads], Who % Threads, Model[Who]};
        ASSERT_FALSE(Known.covers(Limit)) << "seed " << Seed << " at " << Now;
        ASSERT_TRUE(Limit.When == 0 || Known.covers({Limit.Block, Limit.Thread, Limit.When - 1}))
            << "seed " << Seed << " at " << Now;
      }
    }
  }
}

TEST(Knowledge, ALongChainStaysExact) {
  constexpr uint32_t Length = 100000;
  Knowledge Known;
  for (uint32_t Block = 0; Block < Length; Block += 2)
    Known |= Knowledge::ofLanes(Block, 0, 1, 5);
  for (uint32_t Block = 0; Block < Length; ++Block)
    ASSERT_EQ(Known.covers({Block, 0, 4}), Block % 2 == 0) << Block;
}

} // namespace
