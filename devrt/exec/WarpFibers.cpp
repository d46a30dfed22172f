#include "devrt/exec/WarpFibers.h"

#include "devrt/cpu/Cpu.h"
#include "devrt/exec/Shuffled.h"
#include "devrt/exec/WarpLayout.h"
#include "devrt/exec/Worker.h"

#include <bit>
#include <utility>

namespace waste::exec {

using cpu::switchWarps;

void WarpFibers::prepare() {
  const Grid &Shared = Owner.grid();
  abi::Dim3 Shape = Shared.Work.Block;
  if (Shape.X != BlockDim.X || Shape.Y != BlockDim.Y || Shape.Z != BlockDim.Z ||
      Shared.Code.RowWidth != RowWidth) {
    BlockDim = Shape;
    RowWidth = Shared.Code.RowWidth;
    Warps = layOutWarps(BlockDim, RowWidth);
    shuffle(Warps, 0);
  }
  if (!needsFibers(Shared.Code))
    return;
  for (size_t I = 0; I < Warps.size(); ++I)
    cpu::prepareWarp(Warps[I], Owner.stacks().top(I + 1), runWarp);
}

void WarpFibers::runBlock() {
  const abi::Code &Code = Owner.grid().Code;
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
  Arrived = VotesSoFar = 0;
  switchWarps(&Root, Warps.data());
}

void WarpFibers::runWarp(abi::Warp *Self) {
  Worker &Owner = *Worker::running();
  abi::Entry Run = Owner.grid().Code.Run;
  while (true) {
    Run(&Owner.block(), Self, Self + 1);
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
  releaseIfAllArrived();
  return *Self.Next;
}

void WarpFibers::releaseIfAllArrived() {
  if (Arrived < Unfinished)
    return;
  Arrived = 0;
  CountedVotes = std::exchange(VotesSoFar, 0);
  ++BarriersPassed;
}

void WarpFibers::barrier(abi::Warp &Self) {
  uint32_t Before = BarriersPassed;
  ++Arrived;
  releaseIfAllArrived();
  while (BarriersPassed == Before)
    switchWarps(&Self, Self.Next);
}

uint32_t WarpFibers::countingBarrier(abi::Warp &Self, uint32_t Votes) {
  VotesSoFar += std::popcount(Votes);
  barrier(Self);
  return CountedVotes;
}

void WarpFibers::yield(abi::Warp &Self) {
  switchWarps(&Self, Self.Next);
  Owner.waitForOthers();
}

} // namespace waste::exec
