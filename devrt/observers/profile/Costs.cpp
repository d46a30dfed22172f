// Shared memory has banks of 4-byte words, and a pass takes one word from each. So a group of lanes
// needs as many passes as its busiest bank has different words:
//
//   float tile[32][32];   tile[0][lane]   32 banks, a word each      1 pass
//                         tile[lane][0]   32 words of bank 0        32 passes
//                         tile[0][0]      one word, for all lanes    1 pass
//
// A pass moves at most 128 bytes, so the groups are half-warps for 8-byte elements and quarters for
// 16-byte ones. They are twice as large for a read whose lanes come in equal pairs.
//
// Devices of compute capability 1.x have 16 banks, serve half-warps, and move wide elements a word
// at a time. A pass can give only one of its words to several lanes.
#include "devrt/observers/profile/Costs.h"

#include "devrt/base/options/Cards.h"
#include "devrt/base/options/Options.h"
#include "devrt/engine/exec/Lanes.h"

#include <algorithm>
#include <span>

namespace waste::profile {
namespace {

using abi::WarpSize;

constexpr uint32_t OldBanks = 16;

/// The lanes' values, in order.
class SortedValues {
public:
  SortedValues(const Request &Of, uint32_t Lanes) {
    exec::forEachLane(Lanes, [&](unsigned Lane) { Values[Count++] = Of.Values[Lane]; });
    if (!std::is_sorted(Values.begin(), Values.begin() + Count))
      std::sort(Values.begin(), Values.begin() + Count);
  }

  std::span<const uint64_t> all() const { return {Values.data(), Count}; }

  /// Calls Visit once for each aligned unit that elements of Size bytes overlap.
  template <uint64_t UnitSize, class Visitor> void forEachUnit(uint32_t Size, Visitor Visit) const {
    uint64_t Next = 0;
    for (const uint64_t Address : all())
      for (Next = std::max(Next, Address / UnitSize); Next * UnitSize < Address + Size; ++Next)
        Visit(Next);
  }

  uint32_t countDifferent() const {
    uint32_t Different = Count != 0;
    for (size_t I = 1; I < Count; ++I)
      Different += Values[I] != Values[I - 1];
    return Different;
  }

private:
  std::array<uint64_t, WarpSize> Values;
  size_t Count = 0;
};

bool comesInPairs(const Request &Access, unsigned Distance) {
  bool Agrees = true;
  exec::forEachLane(Access.Lanes, [&](unsigned Lane) {
    const unsigned Other = Lane ^ Distance;
    Agrees &= !(Access.Lanes >> Other & 1) || Access.Values[Lane] == Access.Values[Other];
  });
  return Agrees;
}

uint32_t passesOfGroup(const Request &Access, uint32_t Group) {
  std::array<uint8_t, WarpSize> Words{};
  SortedValues(Access, Group).forEachUnit<BankWidth>(Access.Size, [&](uint64_t Word) {
    ++Words[Word % Words.size()];
  });
  return std::ranges::max(Words);
}

uint32_t passesOfOldGroup(const Request &Access, uint32_t Left) {
  uint32_t Passes = 0;
  for (; Left; ++Passes) {
    const uint64_t Broadcast = Access.Values[std::countr_zero(Left)] / BankWidth;
    uint32_t BusyBanks = 0;
    exec::forEachLane(Left, [&](unsigned Lane) {
      const uint64_t Word = Access.Values[Lane] / BankWidth;
      if (Word == Broadcast || !(BusyBanks >> Word % OldBanks & 1))
        Left &= ~(1U << Lane);
      BusyBanks |= 1U << Word % OldBanks;
    });
  }
  return Passes;
}

} // namespace

Cost sectorsOf(const Request &Access) {
  const SortedValues Addresses(Access, Access.Lanes);
  uint32_t Sectors = 0;
  Addresses.forEachUnit<SectorSize>(Access.Size, [&](uint64_t) { ++Sectors; });
  const uint32_t Least = (Addresses.countDifferent() * Access.Size + SectorSize - 1) / SectorSize;
  return {Sectors, Sectors - std::min(Least, Sectors)};
}

Cost passesOf(const Request &Access, bool Reads, uint32_t Banks) {
  const bool IsOld = Banks == OldBanks;
  const uint32_t Words = (Access.Size + BankWidth - 1) / BankWidth;
  uint32_t GroupSize = IsOld ? OldBanks : WarpSize / Words;
  if (!IsOld && Words > 1 && Reads && (comesInPairs(Access, 1) || comesInPairs(Access, 2)))
    GroupSize *= 2;
  uint32_t Passes = 0, Groups = 0;
  for (uint32_t First = 0; First < WarpSize; First += GroupSize)
    if (const uint32_t Group = Access.Lanes & (UINT32_MAX >> (WarpSize - GroupSize) << First)) {
      Passes += IsOld ? Words * passesOfOldGroup(Access, Group) : passesOfGroup(Access, Group);
      Groups += IsOld ? Words : 1;
    }
  return {Passes, Passes - Groups};
}

Cost turnsOf(const Request &Update) {
  const SortedValues Sorted(Update, Update.Lanes);
  const std::span<const uint64_t> Addresses = Sorted.all();
  uint32_t Most = 1;
  for (size_t I = 1; I < Addresses.size(); ++I)
    Most += Addresses[I] == Addresses[I - Most];
  return {Most, Most - 1};
}

Cost waysOf(const Request &Branch) {
  const uint32_t Ways = SortedValues(Branch, Branch.Lanes).countDifferent();
  return {Ways, Ways > 1};
}

uint32_t bankCount() {
  constexpr int FirstWithMoreBanks = 20;
  const Card *Named = runOptions().NamedCard;
  return Named && Named->Capability < FirstWithMoreBanks ? OldBanks : WarpSize;
}

} // namespace waste::profile
