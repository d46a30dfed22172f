#include "devrt/exec/Team.h"

#include "devrt/exec/Shuffled.h"
#include "devrt/exec/WarpLayout.h"

namespace waste::exec {

bool Team::prepare(Grid &Whole, ClusterRange &OfCrew) {
  Current = &Whole;
  Postponed = &OfCrew;
  Number = Whole.TeamCount.fetch_add(1, std::memory_order_relaxed);
  Size = volumeOf(Whole.ClusterDim);
  SharedStride = Buffer::rounded(Whole.Code.DynamicSharedOffset + Whole.Work.DynamicSharedSize +
                                 abi::SharedGap);
  Shared = SharedMemory.reserve(size_t{Size} * SharedStride);
  Idle = 0;
  Taken = {};
  while (Workers.size() < Size)
    Workers.emplace_back();
  for (unsigned Rank = 0; Rank < Size; ++Rank)
    if (!Shared || !Workers[Rank].prepare(*this, Rank))
      return false;
  return true;
}

bool Team::resume() {
  bool HasMore = false;
  for (unsigned Rank = 0; Rank < Size; ++Rank)
    if (Worker &Member = Workers[Rank]; !Member.hasFinished()) {
      Member.resume();
      HasMore |= !Member.hasFinished();
    }
  return HasMore;
}

Team::Chunk Team::moveOn(Worker &Asking) {
  if (++Idle < Size) {
    for (unsigned Round = Rounds; Rounds == Round;)
      Asking.suspend();
    return Taken;
  }
  Idle = 0;
  ++Rounds;
  Barrier.expect(Size);
  Current->ClustersDone.fetch_add(Taken.Count, std::memory_order_relaxed);
  auto [First, Count] = takeClusters();
  TakenEnd = First + Count;
  if (Count == 0 || Current->hasFailed())
    return Taken = {};
  return Taken = {indexOf(shuffledCluster(*Current, First), Current->Clusters), Count};
}

ClusterRange Team::takeClusters() {
  if (Postponed->Count) {
    --Postponed->Count;
    return {Postponed->First++, 1};
  }
  uint64_t Count = Current->nextChunkSize();
  uint64_t First = Current->NextCluster.fetch_add(Count, std::memory_order_relaxed);
  if (First >= Current->ClusterCount)
    return {};
  return {First, std::min(Count, Current->ClusterCount - First)};
}

// From now on chunks have one cluster, so a crew postpones only once.
void Team::handBack(uint64_t Count) {
  if (!Current->HasWaited.load(std::memory_order_relaxed))
    Current->HasWaited.store(true, std::memory_order_relaxed);
  if (Count == 0)
    return;
  Taken.Count -= Count;
  *Postponed = {TakenEnd - Count, Count};
}

Activity Team::takeActivity() {
  Activity Most = Activity::Circling;
  for (unsigned Rank = 0; Rank < Size; ++Rank)
    Most = std::max(Most, Workers[Rank].Waits.takeActivity());
  return Most;
}

} // namespace waste::exec
