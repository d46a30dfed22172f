#include "devrt/exec/Team.h"

#include "devrt/exec/Shuffled.h"
#include "devrt/exec/WarpLayout.h"

namespace waste::exec {

bool Team::prepare(Grid &Whole) {
  Current = &Whole;
  Number = Whole.TeamCount.fetch_add(1, std::memory_order_relaxed);
  Size = volumeOf(Whole.ClusterDim);
  SharedStride = Buffer::rounded(Whole.Code.DynamicSharedOffset + Whole.Work.DynamicSharedSize +
                                 abi::SharedGap);
  Shared = SharedMemory.reserve(size_t{Size} * SharedStride);
  Next = ChunkEnd = Idle = 0;
  HasCluster = false;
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

bool Team::moveOn(Worker &Asking) {
  if (Size > 1 && HasCluster)
    Barrier.leaveForGood();
  if (++Idle < Size) {
    for (unsigned Round = Rounds; Rounds == Round;)
      Asking.suspend();
    return HasCluster;
  }
  Idle = 0;
  ++Rounds;
  Barrier.expect(Size);
  return HasCluster = takeCluster();
}

bool Team::takeCluster() {
  if (Current->hasFailed())
    return false;
  if (Next < ChunkEnd) {
    ++Next;
    advance(Cluster, Current->Clusters);
    return true;
  }
  uint64_t First = Current->NextCluster.fetch_add(Current->ChunkSize, std::memory_order_relaxed);
  if (First >= Current->ClusterCount)
    return false;
  Next = First + 1;
  ChunkEnd = std::min(First + Current->ChunkSize, Current->ClusterCount);
  Cluster = indexOf(shuffledCluster(*Current, First), Current->Clusters);
  return true;
}

} // namespace waste::exec
