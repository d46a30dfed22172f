// tests/races compares the whole check with a plain one. These are the parts that it cannot show.
#include "devrt/observers/check/RaceShadow.h"

#include <gtest/gtest.h>

#include <map>
#include <random>

using namespace waste;
using namespace waste::check;

namespace {

const exec::KernelRegion Everywhere{{0, 1 << 20, nullptr, false}, exec::AddressSpace::Global};

TEST(ForEachLine, GivesEachByteOnceWithItsLane) {
  std::mt19937 Random(1);
  for (unsigned Turn = 0; Turn < 5000; ++Turn) {
    const uint32_t Size = Turn % 2 == 0 ? 1 << Random() % 5 : 1 + Random() % 300;
    const uint32_t Strides[] = {0, Size, Size << Random() % 6, Size + Turn % 40};
    const exec::Run Whole{
        &Everywhere, Random() % 500, Size, Strides[Random() % 4], 0, uint8_t(1 + Random() % 32)};
    std::map<uint64_t, unsigned> Expected, Found;
    for (unsigned Lane = 0; Lane < Whole.LaneCount; ++Lane)
      for (uint32_t Byte = 0; Byte < Size; ++Byte)
        Expected.try_emplace(Whole.ofLane(Lane).address() + Byte, Lane);
    forEachLine(Whole, [&](uint64_t Line, LineBytes Bytes, const exec::Run &Part) {
      for (uint32_t Byte = 0; Byte < LineSize; ++Byte)
        if ((Bytes >> Byte & 1) != 0)
          ASSERT_TRUE(Found.try_emplace(Line + Byte, Part.laneAt(Line + Byte)).second);
    });
    ASSERT_EQ(Found, Expected) << "turn " << Turn;
  }
}

/// Only a thread's own program orders anything.
class Accesses final : Judge {
public:
  void add(waste::abi::Event Kind, uint32_t Thread, uint64_t Word, Time When) {
    waste::abi::EventSite &Site = Sites[Kind == waste::abi::Event::Read];
    Site.Kind = Kind;
    const auto Plain = waste::abi::Strength::Plain;
    Shadow.add(Line, 0, bytesBetween(4 * Word, 4 * Word + 4),
               {&Everywhere, 4 * Word, 4, 4, static_cast<uint8_t>(Thread % 32), 1},
               {&Site, 0, Thread / 32, When, 0, Plain, usageOf(Kind, Plain, true)}, *this);
  }

  RaceShadow Shadow;
  size_t Questions = 0, Races = 0;

private:
  bool allPrecede(const Record &, const Record &) override { return false; }
  Verdict order(const Encounter &) override {
    ++Questions;
    return Unordered;
  }
  bool writeSameValue(const Encounter &) override { return false; }
  void report(const Encounter &, bool) override { ++Races; }

  std::array<waste::abi::EventSite, 2> Sites{};
  RaceShadow::Line Line{};
};

TEST(RaceShadow, ALoopOfReadsKeepsFewRecordsAndEveryReader) {
  Accesses All;
  All.add(waste::abi::Event::Read, 999, 31, 0);
  for (Time Turn = 0; Turn < 100000; ++Turn)
    All.add(waste::abi::Event::Read, Turn % 64, Turn % 3, Turn);
  EXPECT_LT(All.Shadow.size(), 1000U);
  All.add(waste::abi::Event::Write, 0, 31, 100000);
  EXPECT_EQ(All.Races, 1U);
}

TEST(RaceShadow, AWriteReplacesWhatPrecedesIt) {
  Accesses All;
  for (Time Turn = 0; Turn < 1000; ++Turn)
    All.add(Turn % 2 == 0 ? waste::abi::Event::Read : waste::abi::Event::Write, 5, 0, Turn);
  EXPECT_LE(All.Shadow.size(), 3U);
  EXPECT_EQ(All.Questions, 0U);
}

TEST(RaceShadow, AWordThatAllWriteCostsEachTheSame) {
  Accesses All;
  for (uint32_t Thread = 0; Thread < 1024; ++Thread)
    All.add(waste::abi::Event::Write, Thread, 0, 0);
  EXPECT_EQ(All.Races, 1023U);
  EXPECT_LT(All.Questions, 10U * 1024);
}

} // namespace
