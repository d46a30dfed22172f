#include "devrt/engine/exec/BlockRunner.h"

#include "devrt/engine/exec/ClusterRunner.h"
#include "devrt/engine/exec/Events.h"
#include "devrt/engine/exec/InFlight.h"
#include "devrt/engine/exec/WarpLayout.h"

#include <cstring>
#include <utility>

using namespace boost::context::detail;

namespace waste::exec {
namespace {

/// Enough for the runtime's services, the C library, and what the compiler spills.
constexpr size_t ScalarStackBase = size_t{256} << 10, VectorStackBase = size_t{1} << 20;
/// Frames are larger here than on a GPU.
constexpr size_t StackLimitFactor = 16, WarpStackLimitFactor = size_t{8} * abi::WarpSize;

size_t stacksFor(const abi::Code &Code, abi::Dim3 BlockDim) {
  if (!needsFibers(Code))
    return 1;
  return 1 + (Code.RowWidth ? warpCountOf(BlockDim, Code.RowWidth) : volumeOf(BlockDim));
}

} // namespace

abi::Window &BlockRunner::window(uint32_t Index) const {
  return reinterpret_cast<abi::Window *>(Block + 1)[Index];
}

uint64_t BlockRunner::blockNumber() const { return numberOf(Block->BlockIdx, Block->GridDim); }

bool BlockRunner::prepare(ClusterRunner &Parent, unsigned Rank) {
  Owner = &Parent;
  BlocksLeft = 0;
  BlockBarriers.startBlock(0);
  Deferred.startLaunch();
  Current = &Parent.grid();
  Observed = Current->Observed ? &Current->Observed->ofThisThread() : nullptr;
  const Launch &Work = Current->Work;
  const abi::Code &Code = *Current->Code;
  size_t StackSize =
      (Code.RowWidth ? VectorStackBase : ScalarStackBase) + Code.FrameSize +
      (Code.Flags & abi::Recurses ? WarpStackLimitFactor : StackLimitFactor) * Work.StackLimit;
  if (Code.Flags & abi::LoopsOverWarps)
    StackSize += size_t{Code.WarpFrameSize} * warpCountOf(Work.Block, Code.RowWidth);
  size_t BlockSize = sizeof(abi::Block) + Code.WindowCount * sizeof(abi::Window);
  char *State = BlockMemory.reserve(BlockSize);
  if (!State || !FiberStacks.reserve(stacksFor(Code, Work.Block), StackSize))
    return false;

  MeetsOtherBlocks = Parent.size() > 1 || Work.IsCooperative;
  FollowsValues = followsValues();
  abi::Dim3 Cluster = Current->ClusterDim;
  RankInCluster = Rank;
  PlaceInCluster = indexOf(Rank, Cluster);
  Slot = Parent.number() * volumeOf(Cluster) + Rank;
  std::memset(State, 0, BlockSize);
  Block = reinterpret_cast<abi::Block *>(State);
  Block->BlockDim = Work.Block;
  Block->GridDim = Work.Grid;
  std::memcpy(&Block->Facts[abi::ClusterDim], &Cluster, sizeof Cluster);
  Block->Facts[abi::HasClusters] = Work.Cluster.X != 0;
  Block->Facts[abi::IsCooperative] = Work.IsCooperative;
  Block->Facts[abi::DynamicSharedSize] = Work.DynamicSharedSize;
  Block->Facts[abi::Multiprocessor] = Slot % Work.Multiprocessors;
  Block->Facts[abi::SharedStride] = ClusterRunner::RankStride;
  Block->Facts[abi::StaticSharedSize] = Work.Kernel->StaticSharedSize;
  Block->Facts[abi::LaunchNumber] = Work.Number;
  Block->Params = Work.Params;
  Block->ClusterShared = Parent.shared();
  Block->Shared = Parent.shared(Rank);
  Block->Variables = Work.Variables;
  if (Code.RowWidth)
    Warps.prepare();
  else
    Threads.prepare();

  Inside = make_fcontext(FiberStacks.top(0), FiberStacks.size(), [](transfer_t From) {
    Running->Outside = From.fctx;
    Running->showToDebugger();
    Running->runBlocks();
    Running->abandon();
  });
  return true;
}

void BlockRunner::showToDebugger() {
  Shown.show(Current->Work.Kernel->DisplayName, *Block,
             runsScalarCode() ? volumeOf(Block->BlockDim) : 0);
  Shown.setRunning(true);
}

void BlockRunner::runBlocks() {
  const abi::Dim3 Size = Current->ClusterDim, Shape = Current->Work.Grid;
  for (ClusterRunner::Chunk Left = Owner->moveOn(*this); Left.Count; Left = Owner->moveOn(*this)) {
    abi::Dim3 Index{Left.First.X * Size.X + PlaceInCluster.X,
                    Left.First.Y * Size.Y + PlaceInCluster.Y,
                    Left.First.Z * Size.Z + PlaceInCluster.Z};
    for (BlocksLeft = Left.Count; BlocksLeft && !Current->hasFailed(); advance(Index, Shape)) {
      --BlocksLeft;
      Block->BlockIdx = Index;
      runBlock();
    }
    Deferred.flush();
  }
}

void BlockRunner::runBlock() {
  Waits.noteProgress();
  Shown.startBlock();
  Matrices.startBlock();
  if (FollowsValues)
    Owner->Values.startBlock(*this);
  if (Observed)
    Observed->startBlock(*this);
  if (runsScalarCode())
    Threads.runBlock();
  else
    Warps.runBlock();
  if (InFlight *Issued = Owner->usedInFlight())
    Issued->endBlock(*this);
  if (Observed)
    Observed->endBlock(*this);
  if (MeetsOtherBlocks)
    BlockBarriers.endBlock();
}

void BlockRunner::resume() {
  Running = this;
  std::span<const char> Own = announceStack(FiberStacks.mapping());
  transfer_t From = jump_fcontext(Inside, nullptr);
  announceStack(Own);
  Deferred.flush();
  Inside = From.data ? From.fctx : nullptr;
  Running = nullptr;
}

void BlockRunner::suspend() {
  Owner->handBack(std::exchange(BlocksLeft, 0));
  size_t Thread = Shown.pauseThread();
  Shown.setRunning(false);
  Outside = jump_fcontext(Outside, this).fctx;
  Shown.setRunning(true);
  Shown.runThread(Thread);
  if (Current->hasFailed())
    abandon();
}

void BlockRunner::abandon() {
  Shown.hide();
  jump_fcontext(Outside, nullptr);
  __builtin_unreachable();
}

void BlockRunner::waitForOthers() {
  // Most waits are for a thread of the same block, or for a block that another CPU is running.
  constexpr unsigned WaitsPerTurn = 64;
  if (InFlight *Issued = Owner->usedInFlight())
    Issued->noteWaiting(*this);
  if (++Yields % WaitsPerTurn == 0)
    suspend();
}

} // namespace waste::exec
