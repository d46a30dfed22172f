#include "devrt/engine/exec/ClusterRunner.h"

#include "devrt/base/platform/PerWorker.h"
#include "devrt/engine/exec/InFlight.h"
#include "devrt/engine/exec/Meter.h"
#include "devrt/engine/exec/Shuffled.h"
#include "devrt/engine/exec/WarpLayout.h"

namespace waste::exec {

/// A matrix descriptor keeps this much of an address, which must be the same in every block, and
/// whether the address is a shared or a generic one.
constexpr uint32_t DescriptorReach = 1 << 18;

ClusterRunner::ClusterRunner() = default;
ClusterRunner::~ClusterRunner() = default;

InFlight &ClusterRunner::beginInFlight() { return *(Issued = std::make_unique<InFlight>(Size)); }

bool ClusterRunner::prepare(Grid &Whole, unsigned Admitted, ClusterRange &OfWorker) {
  Current = &Whole;
  Postponed = &OfWorker;
  Number = Admitted;
  Size = volumeOf(Whole.ClusterDim);
  TensorOffset = SharedSize = Buffer::rounded(Whole.Code->DynamicSharedOffset +
                                              Whole.Work.DynamicSharedSize + abi::SharedGap);
  if (Whole.Code->Flags & abi::HasTensorMemory) {
    TensorOffset += -TensorOffset % DescriptorReach;
    SharedSize = Buffer::rounded(TensorOffset + TensorMemorySize + abi::SharedGap);
  }
  Issued.reset();
  Shared = SharedMemory.reserve(size_t{Size - 1} * RankStride + SharedSize + DescriptorReach);
  Shared += -std::bit_cast<uintptr_t>(Shared) % DescriptorReach;
  if (followsValues())
    Values.prepare(*this);
  Idle = 0;
  Taken = {};
  TakenEnd = 0;
  while (Blocks.size() < Size)
    Blocks.emplace_back();
  for (unsigned Rank = 0; Rank < Size; ++Rank)
    if (!Shared || !Blocks[Rank].prepare(*this, Rank))
      return false;
  return true;
}

bool ClusterRunner::resume() {
  // Blocks that feed each other are not stuck, and more of them would only crowd the cache.
  constexpr unsigned MaxRounds = 256;
  for (unsigned Round = 1;; ++Round) {
    // A cluster starts with its first block, whichever one ended the cluster before it.
    if (Idle == Size)
      takeChunk();
    bool HasMore = false;
    for (unsigned Rank = 0; Rank < Size; ++Rank)
      if (BlockRunner &Member = Blocks[Rank]; !Member.hasFinished()) {
        Member.resume();
        HasMore |= !Member.hasFinished();
      }
    if (!HasMore || Round >= MaxRounds || (Idle != Size && !(Issued && Issued->takeProgress())))
      return HasMore;
  }
}

ClusterRunner::Chunk ClusterRunner::moveOn(BlockRunner &Asking) {
  const unsigned Round = Rounds;
  if (Size == 1)
    takeChunk();
  else
    ++Idle;
  while (Rounds == Round)
    Asking.suspend();
  return Taken;
}

void ClusterRunner::takeChunk() {
  Idle = 0;
  ++Rounds;
  Barrier.expect(Size);
  if (Taken.Count)
    Current->ClustersDone.fetch_add(Taken.Count, std::memory_order_relaxed);
  auto [First, Count] = takeClusters();
  TakenEnd = First + Count;
  Taken = {};
  if (Count != 0 && !Current->hasFailed())
    Taken = {indexOf(shuffledCluster(*Current, First), Current->Clusters), Count};
}

ClusterRange ClusterRunner::takeClusters() {
  if (Postponed->Count) {
    --Postponed->Count;
    return {Postponed->First++, 1};
  }
  if (Current->Divided)
    return Current->Divided->take(platform::WorkerNumber, Current->nextChunkSize());
  if (TakenEnd == Current->ClusterCount)
    return {};
  // A runner's first cluster may be one that others wait for.
  if (Current->Metered && TakenEnd != 0 && !Current->Metered->admitsCluster()) {
    ++Current->Retired;
    return {};
  }
  uint64_t Count = Current->nextChunkSize();
  uint64_t First = Current->NextCluster.fetch_add(Count, std::memory_order_relaxed);
  if (First >= Current->ClusterCount)
    return {};
  return {First, std::min(Count, Current->ClusterCount - First)};
}

std::optional<abi::Dim3> ClusterRunner::cancelAnother() {
  // Such a launch may start its blocks again, or must be able to stop between two.
  if (Current->Metered || Current->Work.IsCooperative)
    return std::nullopt;
  uint64_t Number = Postponed->First;
  if (Postponed->Count)
    *Postponed = {Number + 1, Postponed->Count - 1};
  else if (Number = Current->NextCluster.fetch_add(1, std::memory_order_relaxed);
           Number >= Current->ClusterCount)
    return std::nullopt;
  Current->ClustersDone.fetch_add(1, std::memory_order_relaxed);
  const auto [X, Y, Z] = indexOf(shuffledCluster(*Current, Number), Current->Clusters);
  return abi::Dim3{X * Current->ClusterDim.X, Y * Current->ClusterDim.Y, Z * Current->ClusterDim.Z};
}

// From now on chunks have one cluster, so a worker postpones only once.
void ClusterRunner::handBack(uint64_t Count) {
  if (!Current->HasWaited.load(std::memory_order_relaxed))
    Current->HasWaited.store(true, std::memory_order_relaxed);
  if (Count == 0)
    return;
  Taken.Count -= Count;
  *Postponed = {TakenEnd - Count, Count};
}

bool ClusterRunner::takeEndings() {
  bool HasAny = false;
  for (unsigned Rank = 0; Rank < Size; ++Rank)
    HasAny |= Blocks[Rank].Waits.takeEndings();
  return HasAny;
}

Activity ClusterRunner::takeActivity() {
  Activity Most = Activity::Circling;
  for (unsigned Rank = 0; Rank < Size; ++Rank)
    Most = std::max(Most, Blocks[Rank].Waits.takeActivity());
  return Most;
}

} // namespace waste::exec
