#include "devrt/core/launch/InterpretedStart.h"

#include "devrt/base/options/Options.h"
#include "devrt/engine/exec/BlockRunner.h"
#include "devrt/engine/exec/Definedness.h"
#include "devrt/engine/exec/Events.h"
#include "devrt/engine/exec/WarpLayout.h"
#include "devrt/engine/interpreter/Work.h"

using namespace waste::exec;

namespace waste::launch {
namespace {

constexpr uint64_t WorkBetweenWeighings = 100'000;
/// An hour's, which outweighs any price.
constexpr uint64_t EndlessWork = 3'600'000'000'000;

uint64_t bounded(double Work) { return static_cast<uint64_t>(std::min<double>(Work, EndlessWork)); }

bool isChecked(const Grid &Shared) { return Shared.Observed || followsValues(); }

uint64_t forcedBlocks() { return runOptions().InterpretedBlocks; }

} // namespace

InterpretedStart::InterpretedStart(Promotion &Kernel, Grid &Shared)
    : Kernel(Kernel), Shared(Shared), ClusterSize(volumeOf(Shared.ClusterDim)),
      ThreadsInCluster(ClusterSize * volumeOf(Shared.Work.Block)) {
  // A graph runs a launch many times, and has queued it once.
  const uint64_t Own = Shared.ClusterCount * ThreadsInCluster;
  for (uint64_t Queued = Kernel.QueuedThreads;
       !Kernel.QueuedThreads.compare_exchange_weak(Queued, Queued - std::min(Queued, Own));) {
  }
  Shared.Code = &Kernel.Interpreted;
  Shared.Metered = this;
}

uint64_t InterpretedStart::projectWork() const {
  const uint64_t Begun = std::min(Shared.NextCluster.load(), Shared.ClusterCount);
  const double OfThread =
      Begun == 0 ? Kernel.WorkOfThread.load()
                 : static_cast<double>(WorkDone) / static_cast<double>(Begun * ThreadsInCluster);
  return bounded(OfThread * (static_cast<double>(Shared.ClusterCount - Begun) *
                                 static_cast<double>(ThreadsInCluster) +
                             static_cast<double>(Kernel.QueuedThreads)));
}

/// Observers cannot forget a block, and the blocks of a cooperative launch end together.
uint64_t InterpretedStart::guessInescapableWork() const {
  if (Kernel.WorkDone != 0 || !(isChecked(Shared) || Shared.Work.IsCooperative))
    return 0;
  const uint64_t Clusters = Shared.Work.IsCooperative ? Shared.ClusterCount : 1;
  return bounded(static_cast<double>(interpreter::guessWork(Kernel.Interpreted)) *
                 static_cast<double>(Clusters * ThreadsInCluster) / abi::WarpSize);
}

bool InterpretedStart::wantsWorkers() const {
  constexpr uint64_t FewClusters = 8, WorkOnOneThread = 500'000;
  return WorkDone >= WorkOnOneThread && Shared.NextCluster + FewClusters < Shared.ClusterCount &&
         !needsOneOrder() && forcedBlocks() == 0 && workerCount() > 1;
}

void InterpretedStart::addWork(uint64_t Work) {
  const uint64_t Before = WorkDone.fetch_add(Work, std::memory_order_relaxed);
  if (const uint64_t Steps = (Before + Work) / WorkBetweenWeighings - Before / WorkBetweenWeighings;
      Steps != 0 && forcedBlocks() == 0) {
    Kernel.WorkDone += Steps * WorkBetweenWeighings;
    weigh();
  }
}

void InterpretedStart::weigh() {
  const bool MayUndo = Writes && !Writes->isSpoilt(), IsLastChance = MayUndo && Writes->isFull();
  if (const abi::Code *Ready = Kernel.consider(projectWork(), IsLastChance ? EndlessWork : 0))
    Compiled = Ready;
  if (MayUndo && Compiled && WorkDone - WorkAtRest > WorkBetweenWeighings &&
      Writes->undo(Shared.Work)) {
    StartsAgain = true;
    Shared.fail(Outcome::NoCode);
    BlockRunner::running()->abandon();
  }
  if (IsLastChance)
    Writes->spoil();
}

bool InterpretedStart::admitsCluster() {
  if (Shared.WorkerCount > 1)
    return !Compiled;
  if (Shared.NextCluster == Shared.ClustersDone) {
    ClustersAtRest = Shared.ClustersDone;
    WorkAtRest = WorkDone;
    Undo.clear();
  }
  if (forcedBlocks() != 0)
    return Shared.NextCluster * ClusterSize < forcedBlocks();
  return !Compiled && !wantsWorkers();
}

void InterpretedStart::finish() {
  Shared.Metered = nullptr;
  Kernel.WorkDone += WorkDone % WorkBetweenWeighings;
  if (const uint64_t Done = Shared.ClustersDone; Done != 0)
    Kernel.WorkOfThread =
        static_cast<double>(WorkDone) / static_cast<double>(Done * ThreadsInCluster);
  if (!Compiled)
    return;
  Shared.Code = Compiled;
  if (Shared.Observed)
    Shared.Observed->forgetSites();
}

bool InterpretedStart::nextStage() {
  const bool IsFirst = !std::exchange(HasBegun, true);
  Shared.Resident = Shared.Retired = 0;
  if (StartsAgain) {
    Shared.Result = Outcome::Success;
    Shared.NextCluster = Shared.ClustersDone = ClustersAtRest;
    Shared.Barrier.expect((Shared.ClusterCount - ClustersAtRest) * ClusterSize);
  }
  if (!Shared.isOver() && forcedBlocks() == 0)
    Compiled = Kernel.consider(projectWork(), guessInescapableWork());
  else if (!Shared.isOver() && !IsFirst)
    Compiled = Kernel.consider(0, EndlessWork);
  if (Shared.isOver() || Compiled) {
    finish();
    return false;
  }
  Shared.WorkerCount =
      wantsWorkers() ? std::min<uint64_t>(workerCount(), Shared.ClusterCount - Shared.NextCluster)
                     : 1;
  Writes = IsFirst && Kernel.Interpreted.Repeats && !isChecked(Shared) ? &Undo : nullptr;
  return true;
}

} // namespace waste::launch
