#include "devrt/engine/exec/Meetings.h"

#include "devrt/base/cpu/Cpu.h"
#include "devrt/engine/exec/Lanes.h"

#include <algorithm>
#include <utility>

namespace waste::exec {
namespace {

using abi::Meeting, abi::WarpSize;

/// Lanes at __activemask wait for those that can still catch up, but not for one that spins.
constexpr unsigned ActiveMaskPatience = 64;

WASTE_VECTORIZED uint32_t lanesHolding(const uint32_t *Elements, uint32_t Wanted) {
  uint32_t Lanes = 0;
  for (uint32_t Lane = 0; Lane < WarpSize; ++Lane)
    Lanes |= uint32_t{Elements[Lane] == Wanted} << Lane;
  return Lanes;
}

WASTE_VECTORIZED void copyLanes(uint32_t *__restrict To, const uint32_t *From, uint32_t Lanes) {
  for (uint32_t Lane = 0; Lane < WarpSize; ++Lane)
    To[Lane] = Lanes >> Lane & 1 ? From[Lane] : To[Lane];
}

WASTE_VECTORIZED void fillLanes(uint32_t *To, uint32_t Same, uint32_t Lanes) {
  for (uint32_t Lane = 0; Lane < WarpSize; ++Lane)
    To[Lane] = Lanes >> Lane & 1 ? Same : To[Lane];
}

uint32_t keyOf(const abi::Site *Site) { return reinterpret_cast<uintptr_t>(Site); }

} // namespace

uint32_t &Meetings::waitingAt(Meeting Kind) {
  return Kind >= Meeting::Barrier      ? AtBarrier
         : Kind == Meeting::ActiveMask ? AtActiveMask
                                       : AtFunction;
}

void Meetings::arrive(unsigned Lane, const abi::Site *Site, Meeting Kind, uint32_t Key,
                      uint32_t Value, uint32_t Third) {
  Block->require(Kind, Site);
  Kinds[Lane] = static_cast<uint32_t>(Kind);
  Keys[Lane] = Kind == Meeting::ActiveMask ? keyOf(Site) : Key;
  Values[Lane] = Value;
  Thirds[Lane] = Third;
  waitingAt(Kind) |= 1U << Lane;
}

void Meetings::arrive(uint32_t Lanes, const abi::Site *Site, Meeting Kind,
                      const std::array<const uint32_t *, 3> &Operands) {
  Block->require(Kind, Site);
  fillLanes(Kinds, static_cast<uint32_t>(Kind), Lanes);
  if (Kind == Meeting::ActiveMask)
    fillLanes(Keys, keyOf(Site), Lanes);
  else
    copyLanes(Keys, Operands[0], Lanes);
  copyLanes(Values, Operands[1], Lanes);
  copyLanes(Thirds, Operands[2], Lanes);
  waitingAt(Kind) |= Lanes;
}

uint32_t Meetings::release() {
  if (!waiting())
    return 0;
  uint32_t Elsewhere = Unfinished & ~waiting(), Released = releaseComplete();
  if (AtActiveMask && (!(Elsewhere | Released) || ++RoundsWaited > ActiveMaskPatience)) {
    Released |= releaseGroups(AtActiveMask, true);
    RoundsWaited = 0;
  }
  if (Released | Elsewhere)
    return Released;
  // A mask that names lanes which never come is a bug, but one that a GPU mostly lets pass.
  return AtFunction ? releaseGroups(AtFunction, true) : passBarrier();
}

/// Those of the lanes that are at the same meeting as the first.
uint32_t Meetings::groupOf(uint32_t Among) const {
  unsigned First = std::countr_zero(Among);
  return Among & lanesHolding(Kinds, Kinds[First]) & lanesHolding(Keys, Keys[First]);
}

uint32_t Meetings::releaseGroups(uint32_t &Waiting, bool WithoutAbsentees) {
  uint32_t Released = 0;
  for (uint32_t Left = Waiting; Left;) {
    uint32_t Group = groupOf(Left), Mask = Keys[std::countr_zero(Left)];
    auto Kind = static_cast<Meeting>(Kinds[std::countr_zero(Left)]);
    Left &= ~Group;
    if (!WithoutAbsentees && (Mask & Unfinished & ~Group))
      continue;
    Released |= Group;
    if (Kind == Meeting::Shuffle)
      forEachLane(Group, [&](unsigned Lane) {
        unsigned Source = Thirds[Lane] % WarpSize;
        Results[Lane] = Group >> Source & 1 ? Values[Source] : 0;
      });
    else
      fillLanes(Results, Kind == Meeting::Ballot ? Group & Mask & ~lanesHolding(Values, 0) : Group,
                Group);
  }
  Waiting &= ~Released;
  return Released;
}

uint32_t Meetings::passBarrier() {
  if (!Passing) {
    unsigned First = std::countr_zero(AtBarrier);
    Passing = groupOf(AtBarrier);
    Held = Block->arrive(Warp, static_cast<Meeting>(Kinds[First]), Keys[First],
                         Passing & ~lanesHolding(Values, 0), Thirds[First]);
  }
  std::optional<uint32_t> Votes = Block->pass(Held);
  if (!Votes)
    return 0;
  fillLanes(Results, *Votes, Passing);
  AtBarrier &= ~Passing;
  return std::exchange(Passing, 0);
}

} // namespace waste::exec
