#include "devrt/exec/ThreadFibers.h"

#include "devrt/exec/Lanes.h"
#include "devrt/exec/Shuffled.h"
#include "devrt/exec/WarpLayout.h"
#include "devrt/exec/Worker.h"

#include <algorithm>
#include <utility>

using namespace boost::context::detail;

namespace waste::exec {
namespace {

/// Lanes at __activemask wait for those that can still catch up, but not for one that spins.
constexpr unsigned ActiveMaskPatience = 64;

} // namespace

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
  const abi::Code &Code = Owner.grid().Code;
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

  auto Start = [](transfer_t From) {
    Worker &Self = *Worker::running();
    Self.Threads.Scheduler = From.fctx;
    Self.grid().Code.Run(&Self.block(), nullptr, nullptr);
    Self.Threads.exit();
  };
  std::ranges::fill(Warps, Warp{});
  Votes = 0;
  for (Current = 0; Current < Threads.size(); ++Current) {
    Threads[Current].Context =
        make_fcontext(Owner.stacks().top(Current + 1), Owner.stacks().size(), Start);
    currentWarp().Ready = currentWarp().Unfinished |= currentBit();
  }
  do {
    for (size_t Index : WarpOrder)
      runWarp(Index);
    Owner.waitForOthers();
  } while (std::ranges::any_of(Warps, &Warp::Ready) || unblock());
}

void ThreadFibers::runWarp(size_t Index) {
  abi::Block &Block = Owner.block();
  forEachLane(std::exchange(Warps[Index].Ready, 0), [&](unsigned Lane) {
    Current = Index * abi::WarpSize + Lane;
    Thread &Next = Threads[Current];
    Block.ThreadIdx = Next.Index;
    Block.Lane = Lane;
    Owner.Shown.runThread(Current);
    Next.Context = jump_fcontext(Next.Context, nullptr).fctx;
  });
  if (Warps[Index].AtMeeting)
    resolveMeetings(Index, false);
}

void ThreadFibers::resolveMeetings(size_t Index, bool WithoutAbsentees) {
  Warp &State = Warps[Index];
  Thread *Lanes = &Threads[Index * abi::WarpSize];
  bool OutOfPatience = ++State.RoundsWaited > ActiveMaskPatience;
  uint32_t Released = 0, AtActiveMask = 0;
  for (uint32_t Left = State.AtMeeting; Left;) {
    const Thread &First = Lanes[std::countr_zero(Left)];
    uint32_t Group = 0;
    forEachLane(Left, [&](unsigned Lane) {
      Group |= uint32_t{Lanes[Lane].At == First.At && Lanes[Lane].Key == First.Key} << Lane;
    });
    Left &= ~Group;
    complete(Lanes, Group);
    if (First.At == Meeting::ActiveMask)
      AtActiveMask |= Group;
    else if (WithoutAbsentees || !(First.Key & State.Unfinished & ~Group))
      Released |= Group;
  }
  if (!(State.Ready | Released) || OutOfPatience)
    Released |= AtActiveMask;
  State.Ready |= Released;
  State.AtMeeting &= ~Released;
  if (!(State.AtMeeting & AtActiveMask))
    State.RoundsWaited = 0;
}

/// Gives each lane the result that it has if the group goes on as it is.
void ThreadFibers::complete(Thread *Lanes, uint32_t Group) {
  uint32_t Ballot = 0;
  forEachLane(Group, [&](unsigned Lane) { Ballot |= uint32_t{Lanes[Lane].Value != 0} << Lane; });
  forEachLane(Group, [&](unsigned Lane) {
    Thread &Self = Lanes[Lane];
    if (Self.At == Meeting::Shuffle)
      Self.Result = Group >> Self.SourceLane & 1 ? Lanes[Self.SourceLane].Value : 0;
    else
      Self.Result = Self.At == Meeting::Ballot ? Ballot & Self.Key : Group;
  });
}

/// Nothing is ready. Returns false if the block has finished.
bool ThreadFibers::unblock() {
  // A mask that names lanes which never come is a bug, but one that a GPU mostly lets pass.
  if (std::ranges::any_of(Warps, &Warp::AtMeeting)) {
    for (size_t Index = 0; Index < Warps.size(); ++Index)
      resolveMeetings(Index, true);
    return true;
  }
  CountedVotes = std::exchange(Votes, 0);
  for (Warp &State : Warps)
    State.Ready = State.Unfinished;
  return std::ranges::any_of(Warps, &Warp::Ready);
}

void ThreadFibers::suspend() {
  Owner.Shown.pauseThread();
  Scheduler = jump_fcontext(Scheduler, nullptr).fctx;
}

uint32_t ThreadFibers::barrier(bool Vote) {
  Votes += Vote;
  suspend();
  return CountedVotes;
}

uint32_t ThreadFibers::meet(Meeting At, uint64_t Key, uint32_t Value, uint32_t SourceLane) {
  Thread &Self = Threads[Current];
  Self.At = At;
  Self.Key = Key;
  Self.Value = Value;
  Self.SourceLane = SourceLane % abi::WarpSize;
  currentWarp().AtMeeting |= currentBit();
  suspend();
  return Self.Result;
}

uint32_t ThreadFibers::shuffle(uint32_t Mask, uint32_t Value, uint32_t SourceLane) {
  return meet(Meeting::Shuffle, Mask, Value, SourceLane);
}

uint32_t ThreadFibers::ballot(uint32_t Mask, bool Vote) {
  return meet(Meeting::Ballot, Mask, Vote);
}

uint32_t ThreadFibers::activeMask(const abi::Site *Site) {
  return meet(Meeting::ActiveMask, reinterpret_cast<uintptr_t>(Site), 0);
}

void ThreadFibers::yield() {
  currentWarp().Ready |= currentBit();
  suspend();
}

void ThreadFibers::exit() {
  currentWarp().Unfinished &= ~currentBit();
  Owner.Shown.finishThread();
  suspend();
  __builtin_unreachable();
}

} // namespace waste::exec
