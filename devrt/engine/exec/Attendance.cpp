#include "devrt/engine/exec/Attendance.h"

#include "devrt/base/cpu/Cpu.h"
#include "devrt/engine/exec/Observer.h"
#include "devrt/engine/exec/WarpLayout.h"

namespace waste::exec {
namespace {

WASTE_VECTORIZED void keep(uint32_t *__restrict Kept, const uint64_t *Operands, uint32_t Lanes) {
  for (uint32_t Lane = 0; Lane < abi::WarpSize; ++Lane)
    Kept[Lane] = Lanes >> Lane & 1 ? static_cast<uint32_t>(Operands[Lane]) : Kept[Lane];
}

WASTE_VECTORIZED uint32_t lanesWith(const uint32_t *Masks, uint32_t Mask) {
  uint32_t Lanes = 0;
  for (uint32_t Lane = 0; Lane < abi::WarpSize; ++Lane)
    Lanes |= uint32_t{Masks[Lane] == Mask} << Lane;
  return Lanes;
}

WASTE_VECTORIZED bool allNameWholeWarp(const uint64_t *Masks) {
  uint64_t Common = UINT32_MAX;
  for (uint32_t Lane = 0; Lane < abi::WarpSize; ++Lane)
    Common &= Masks[Lane];
  return Common == UINT32_MAX;
}

} // namespace

void Attendance::startBlock(BlockRunner &Block) {
  Block.block().Attending = this;
  Threads = volumeOf(Block.block().BlockDim);
  static_cast<abi::Attendance &>(*this) = {};
}

void Attendance::note(const Event &Raised, std::span<Observer *const> Heeding) {
  const abi::EventSite &Site = Raised.Site;
  if (Site.Kind == abi::Event::Vote || Site.Kind == abi::Event::Shuffle)
    return noteWarpFunction(Raised, Heeding);
  HaveJustMet &= ~(1U << Raised.Warp);
  if (Site.Kind != abi::Event::Barrier)
    return;
  if (!(Site.Traits & abi::Leaves)) {
    AtBarrier[Raised.Warp] |= Raised.Lanes;
    Awaited = &Site;
  } else if (AtBarrier[Raised.Warp] & Raised.Lanes) {
    for (Observer *Each : Heeding)
      Each->onBarrierOpens(Raised);
    std::ranges::fill(AtBarrier, 0);
    Awaited = nullptr;
  }
}

void Attendance::noteWarpFunction(const Event &Raised, std::span<Observer *const> Heeding) {
  auto Announce = [&](uint32_t Group, uint32_t Mask) {
    for (Observer *Each : Heeding)
      Each->onLanesMeet(Raised, Group, Mask);
  };
  if (Raised.Site.Traits & abi::Leaves) {
    while (uint32_t Leaving = Warps.empty() ? 0 : Warps[Raised.Warp].AtFunction & Raised.Lanes) {
      InWarp &Warp = Warps[Raised.Warp];
      const uint32_t Mask = Warp.Masks[std::countr_zero(Leaving)];
      const uint32_t Group = Warp.AtFunction & lanesWith(Warp.Masks.data(), Mask);
      Announce(Group, Mask);
      Warp.AtFunction &= ~Group;
    }
  } else if (Raised.Lanes == UINT32_MAX && allNameWholeWarp(Raised.First)) {
    // A whole warp that arrives at once has met already.
    Announce(UINT32_MAX, UINT32_MAX);
    HaveJustMet |= 1U << Raised.Warp;
  } else {
    HaveJustMet &= ~(1U << Raised.Warp);
    InWarp &Warp = inWarp(Raised.Warp);
    Warp.AtFunction |= Raised.Lanes;
    keep(Warp.Masks.data(), Raised.First, Raised.Lanes);
  }
}

} // namespace waste::exec
