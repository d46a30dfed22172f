#include "devrt/core/stream/Clock.h"

#include <gtest/gtest.h>

#include <bitset>
#include <map>
#include <random>

using namespace waste::stream;

namespace {

TEST(Clock, KnowsExactlyWhatLeadsToItsStep) {
  constexpr size_t Steps = 400;
  for (const unsigned Timelines : {3, 20, 200}) {
    std::mt19937 Random(Timelines);
    std::vector<Clock> Clocks;
    std::vector<std::bitset<Steps>> Ancestors(Steps);
    std::map<uint64_t, size_t> Last;
    for (size_t Step = 0; Step < Steps; ++Step) {
      const uint64_t Timeline = 1 + Random() % Timelines;
      Clock New({Timeline, Step + 1});
      const auto Follow = [&](size_t Earlier) {
        New.join(Clocks[Earlier]);
        Ancestors[Step] |= Ancestors[Earlier];
      };
      if (Last.contains(Timeline))
        Follow(Last[Timeline]);
      for (unsigned Edges = Step == 0 ? 0 : Random() % 4; Edges != 0; --Edges)
        Follow(Random() % Step);
      Ancestors[Step].set(Step);
      Last[Timeline] = Step;
      Clocks.push_back(New);
    }
    for (size_t Later = 0; Later < Steps; ++Later)
      for (size_t Earlier = 0; Earlier < Steps; ++Earlier)
        ASSERT_EQ(Clocks[Later].knows(Clocks[Earlier].own()), Ancestors[Later][Earlier]);
  }
}

} // namespace
