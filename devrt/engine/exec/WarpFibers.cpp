#include "devrt/engine/exec/WarpFibers.h"

#include "devrt/base/cpu/Cpu.h"
#include "devrt/engine/exec/BlockRunner.h"
#include "devrt/engine/exec/Shuffled.h"
#include "devrt/engine/exec/WarpLayout.h"

namespace waste::exec {

using cpu::switchWarps;

void WarpFibers::prepare() {
  const Grid &Shared = Owner.grid();
  abi::Dim3 Shape = Shared.Work.Block;
  if (Shape.X != BlockDim.X || Shape.Y != BlockDim.Y || Shape.Z != BlockDim.Z ||
      Shared.Code->RowWidth != RowWidth) {
    BlockDim = Shape;
    RowWidth = Shared.Code->RowWidth;
    Warps = layOutWarps(BlockDim, RowWidth);
    shuffle(Warps, 0);
  }
  // A launch that failed may have left a warp parted.
  for (size_t I = 0; I < Groups.size() && I < Warps.size(); ++I)
    Warps[I].IsParted = false;
  if (!needsFibers(*Shared.Code)) {
    abi::Warp *Lowest = &Warps.back();
    for (size_t I = Warps.size(); I-- > 0;) {
      if (Warps[I].X[0] <= Lowest->X[0])
        Lowest = &Warps[I];
      Warps[I].Next = Lowest == &Warps[I] ? nullptr : Lowest;
    }
    return;
  }
  Sleepers.assign(Warps.size(), {});
  for (size_t I = 0; I < Warps.size(); ++I)
    cpu::prepareWarp(Warps[I], Owner.stacks().top(I + 1) - LaneGroups::OwnStackSize, runWarp);
}

void WarpFibers::runBlock() {
  const abi::Code &Code = *Owner.grid().Code;
  Owner.block().BarrierVotes = 0;
  if (!needsFibers(Code)) {
    Code.Run(&Owner.block(), Warps.data(), Warps.data() + Warps.size());
    return;
  }
  LastInRing = &Warps.back();
  abi::Warp *Previous = LastInRing;
  for (abi::Warp &Warp : Warps)
    Previous = Previous->Next = &Warp;
  Unfinished = Warps.size();
  Owner.BlockBarriers.startBlock(Unfinished);
  switchWarps(&Root, Warps.data());
}

void WarpFibers::runWarp(abi::Warp *Self) {
  BlockRunner &Owner = *BlockRunner::running();
  abi::Entry Run = Owner.grid().Code->Run;
  while (true) {
    Run(&Owner.block(), Self, Self + 1);
    Owner.Waits.noteEnding();
    if (Self->IsParted)
      Owner.Warps.groupsOf(*Self).finish();
    switchWarps(Self, &Owner.Warps.leaveRing(*Self));
  }
}

/// Returns the fiber to go on with.
abi::Warp &WarpFibers::leaveRing(abi::Warp &Self) {
  if (--Unfinished == 0)
    return Root;
  // Warps mostly finish in order, and then the last one precedes each of them.
  abi::Warp *Previous = LastInRing;
  while (Previous->Next != &Self)
    Previous = Previous->Next;
  Previous->Next = Self.Next;
  LastInRing = Previous;
  Owner.BlockBarriers.finishWarp(Self.Index);
  return *Self.Next;
}

uint32_t WarpFibers::barrier(const abi::Site *Site, abi::Warp &Self, abi::Meeting Kind,
                             uint32_t Key, uint32_t Votes, uint32_t Third) {
  Barriers &Block = Owner.BlockBarriers;
  Block.require(Kind, Site);
  const Barriers::Ticket Held = Block.arrive(Self.Index, Kind, Key, Votes, Third);
  while (true) {
    if (std::optional<uint32_t> Count = Block.pass(Held))
      return *Count;
    sleepUntil(Self, Block.alarmFor(Held));
  }
}

void WarpFibers::switchToNext(abi::Warp &Self) {
  constexpr uint32_t MaxTurnsMissed = 64;
  abi::Warp *Next = &Self;
  do {
    Next = Next->Next;
    if (Sleeper &Each = Sleepers[Next - Warps.data()];
        Each.Awaited.rings() || ++Each.TurnsMissed > MaxTurnsMissed)
      return switchWarps(&Self, Next);
  } while (Next != &Self);
  switchWarps(&Self, Self.Next);
}

void WarpFibers::sleepUntil(abi::Warp &Self, const Alarm &Awaited) {
  Sleeper &Own = Sleepers[&Self - Warps.data()] = {Awaited};
  switchToNext(Self);
  Own = {};
}

void WarpFibers::takeTurns(abi::Warp &Self) {
  if (Owner.grid().Code->Flags & abi::Yields)
    switchToNext(Self);
  Owner.waitForOthers();
}

void WarpFibers::sleep(abi::Warp &Self, uint32_t Lanes) {
  Owner.Waits.noteSleep(Self.Index, Lanes);
  if (Self.IsParted)
    groupsOf(Self).yield();
  else
    takeTurns(Self);
}

uint32_t WarpFibers::wait(abi::Warp &Self, uint32_t Lanes, uint32_t Parked, uint32_t Eager,
                          uint32_t Turns, uint32_t State) {
  WaitWatch::Advice Advised = Owner.Waits.noteTurn(Self.Index, Lanes, Turns, State);
  if (Self.IsParted || (Eager && Advised.PartsLanes)) {
    groupsOf(Self).wait(Lanes, Parked);
  } else {
    takeTurns(Self);
    Self.Kept = UINT32_MAX;
  }
  return Advised.Interval;
}

LaneGroups &WarpFibers::groupsOf(abi::Warp &Self) {
  size_t Place = &Self - Warps.data();
  if (Place >= Groups.size())
    Groups.resize(Place + 1);
  if (!Groups[Place])
    Groups[Place] = std::make_unique<LaneGroups>(Owner);
  if (!Self.IsParted)
    Groups[Place]->attach(Self, Owner.stacks().top(Place + 1));
  return *Groups[Place];
}

} // namespace waste::exec
