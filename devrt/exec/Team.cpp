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
  if (Size > 1 && Taken.Count)
    Barrier.leaveForGood();
  if (++Idle < Size) {
    for (unsigned Round = Rounds; Rounds == Round;)
      Asking.suspend();
    return Taken;
  }
  Idle = 0;
  ++Rounds;
  Barrier.expect(Size);
  Current->ClustersDone.fetch_add(Taken.Count, std::memory_order_relaxed);
  return Taken = takeChunk();
}

Team::Chunk Team::takeChunk() {
  uint64_t First = Current->NextCluster.fetch_add(Current->ChunkSize, std::memory_order_relaxed);
  if (First >= Current->ClusterCount || Current->hasFailed())
    return {};
  return {indexOf(shuffledCluster(*Current, First), Current->Clusters),
          std::min(Current->ChunkSize, Current->ClusterCount - First)};
}

} // namespace waste::exec
