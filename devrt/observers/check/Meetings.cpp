#include "devrt/observers/check/Meetings.h"

#include "devrt/base/cpu/Cpu.h"
#include "devrt/engine/exec/Lanes.h"
#include "devrt/engine/exec/WarpLayout.h"

namespace waste::check {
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

uint32_t warpCountOf(const exec::BlockRunner &Block) {
  return exec::warpCountOf(Block.block().BlockDim, 1);
}

uint32_t lanesOf(const exec::BlockRunner &Block, uint32_t Warp) {
  uint32_t Left = exec::volumeOf(Block.block().BlockDim) - Warp * abi::WarpSize;
  return Left >= abi::WarpSize ? UINT32_MAX : (1U << Left) - 1;
}

void MeetingObserver::onOrder(const exec::Event &Raised) {
  std::array<Waiting, MaxWarps> &Warps = Blocks[Raised.Block];
  Waiting &Warp = Warps[Raised.Warp];
  abi::Event Kind = Raised.Site.Kind;
  bool Leaves = Raised.Site.Traits & abi::Leaves;
  if (Kind == abi::Event::Barrier) {
    if (!Leaves) {
      Warp.AtBarrier |= Raised.Lanes;
    } else if (Warp.AtBarrier & Raised.Lanes) {
      onBarrierOpens(Raised);
      for (Waiting &Each : std::span(Warps).first(warpCountOf(Raised.Block)))
        Each.AtBarrier = 0;
    }
  } else if (Kind == abi::Event::Vote || Kind == abi::Event::Shuffle) {
    // A whole warp that arrives at once has met already.
    if (!Leaves && Raised.Lanes == UINT32_MAX && allNameWholeWarp(Raised.First)) {
      onLanesMeet(Raised, UINT32_MAX, UINT32_MAX);
      return;
    }
    if (!Leaves) {
      Warp.AtWarpFunction |= Raised.Lanes;
      keep(Warp.Masks.data(), Raised.First, Raised.Lanes);
      if (Kind == abi::Event::Shuffle)
        keep(Warp.Sources.data(), Raised.Second, Raised.Lanes);
      return;
    }
    while (uint32_t Leaving = Warp.AtWarpFunction & Raised.Lanes) {
      uint32_t Mask = Warp.Masks[std::countr_zero(Leaving)];
      uint32_t Group = Warp.AtWarpFunction & lanesWith(Warp.Masks.data(), Mask);
      onLanesMeet(Raised, Group, Mask);
      Warp.AtWarpFunction &= ~Group;
    }
  }
}

} // namespace waste::check
