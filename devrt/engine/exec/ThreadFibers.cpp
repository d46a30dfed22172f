#include "devrt/engine/exec/ThreadFibers.h"

#include "devrt/engine/exec/BlockRunner.h"
#include "devrt/engine/exec/Lanes.h"
#include "devrt/engine/exec/Shuffled.h"
#include "devrt/engine/exec/WarpLayout.h"

#include <algorithm>

using namespace boost::context::detail;

namespace waste::exec {

void ThreadFibers::prepare() {
  abi::Dim3 Shape = Owner.block().BlockDim, Index{};
  Threads.resize(volumeOf(Shape));
  Warps.resize((Threads.size() + abi::WarpSize - 1) / abi::WarpSize);
  WarpOrder.resize(Warps.size());
  std::iota(WarpOrder.begin(), WarpOrder.end(), 0);
  exec::shuffle(WarpOrder, 0);
  for (Thread &Each : Threads) {
    Each.Index = Index;
    advance(Index, Shape);
  }
}

void ThreadFibers::runBlock() {
  abi::Block &Block = Owner.block();
  const abi::Code &Code = *Owner.grid().Code;
  if (!needsFibers(Code)) {
    for (size_t Index : WarpOrder)
      for (Block.Lane = 0; Block.Lane < abi::WarpSize; ++Block.Lane) {
        Current = Index * abi::WarpSize + Block.Lane;
        if (Current == Threads.size())
          break;
        Block.ThreadIdx = Threads[Current].Index;
        Owner.Shown.runThread(Current);
        Code.Run(&Block, nullptr, nullptr);
        Owner.Shown.finishThread();
      }
    return;
  }

  Owner.BlockBarriers.startBlock(Warps.size());
  auto Start = [](transfer_t From) {
    BlockRunner &Self = *BlockRunner::running();
    Self.Threads.Scheduler = From.fctx;
    Self.grid().Code->Run(&Self.block(), nullptr, nullptr);
    Self.Threads.exit();
  };
  for (size_t Index = 0; Index < Threads.size(); ++Index)
    Threads[Index].Context =
        make_fcontext(Owner.stacks().top(Index + 1), Owner.stacks().size(), Start);
  for (uint32_t Index = 0; Index < Warps.size(); ++Index) {
    size_t Count = std::min<size_t>(Threads.size() - Index * abi::WarpSize, abi::WarpSize);
    Warps[Index].start(Owner.BlockBarriers, Index, UINT32_MAX >> (abi::WarpSize - Count));
  }
  do {
    for (uint32_t Index : WarpOrder)
      if (Warps[Index].unfinished())
        runWarp(Index);
    Owner.waitForOthers();
  } while (std::ranges::any_of(Warps, &Meetings::unfinished));
}

void ThreadFibers::runWarp(uint32_t Index) {
  abi::Block &Block = Owner.block();
  Meetings &Warp = Warps[Index];
  if (Warp.waiting() == Warp.unfinished())
    Warp.release();
  uint32_t Ready = Warp.unfinished() & ~Warp.waiting();
  Owner.Waits.noteRun(Index, Ready);
  forEachLane(Ready, [&](unsigned Lane) {
    Current = Index * abi::WarpSize + Lane;
    Thread &Next = Threads[Current];
    Block.ThreadIdx = Next.Index;
    Block.Lane = Lane;
    Owner.Shown.runThread(Current);
    Next.Context = jump_fcontext(Next.Context, nullptr).fctx;
  });
  if (!Warp.unfinished())
    Owner.BlockBarriers.finishWarp(Index);
  else if (Ready)
    Warp.release();
}

void ThreadFibers::sleep() {
  Owner.Waits.noteSleep(currentWarp(), 1U << currentLane());
  yield();
}

void ThreadFibers::yield() {
  Threads[Current].HasYielded = true;
  Owner.Shown.pauseThread();
  Scheduler = jump_fcontext(Scheduler, nullptr).fctx;
}

uint32_t ThreadFibers::meet(const abi::Site *Site, abi::Meeting Kind, uint32_t Key, uint32_t Value,
                            uint32_t Third) {
  Warps[currentWarp()].arrive(currentLane(), Site, Kind, Key, Value, Third);
  yield();
  return Warps[currentWarp()].results()[currentLane()];
}

uint32_t ThreadFibers::wait(uint32_t Turns, uint32_t State) {
  uint32_t Interval =
      Owner.Waits.noteTurn(currentWarp(), 1U << currentLane(), Turns, State).Interval;
  // Most such loops yield anyway, and a further turn would take this lane out of step.
  if (!Threads[Current].HasYielded)
    yield();
  Threads[Current].HasYielded = false;
  return Interval;
}

void ThreadFibers::exit() {
  Warps[currentWarp()].finish(1U << currentLane());
  Owner.Waits.noteEnding();
  Owner.Shown.finishThread();
  yield();
  __builtin_unreachable();
}

} // namespace waste::exec
