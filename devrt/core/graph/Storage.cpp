#include "devrt/core/graph/Storage.h"

#include "devrt/core/graph/Graph.h"
#include "devrt/memory/Allocation.h"

#include <algorithm>
#include <unordered_set>

namespace waste::graph {

using Gap = Storage::Gap;

constexpr size_t Alignment = 256;

static void joinNeighbours(std::vector<Gap> &Gaps) {
  std::ranges::sort(Gaps, {}, [](const Gap &Each) {
    return std::pair(Each.Place.Within->Address, Each.Place.Offset);
  });
  std::vector<Gap> Joined;
  for (Gap &Next : Gaps)
    if (Piece *Last = Joined.empty() ? nullptr : &Joined.back().Place;
        Last && Last->Within == Next.Place.Within && Last->Offset + Last->Size == Next.Place.Offset)
      Last->Size += Next.Place.Size;
    else
      Joined.push_back(std::move(Next));
  Gaps = std::move(Joined);
}

/// Where sizes keep growing, a slab with room to spare serves many more of them.
static std::optional<Gap> makeRoom(size_t Size, int Device, const std::vector<Gap> &TooSmall) {
  size_t Generous = Size;
  for (const Gap &Each : TooSmall)
    Generous = std::max(Generous, 2 * Each.Place.Size);
  for (const size_t Wanted : {Generous, Size})
    if (std::shared_ptr<Slab> New = Slab::create(Wanted, Device))
      return Gap{{std::move(New), 0, Wanted}, nullptr};
  return std::nullopt;
}

std::vector<cudaGraphNode_t> Storage::findHoldersBefore(const stream::Frontier &After) const {
  std::vector<cudaGraphNode_t> Holders;
  std::unordered_set<cudaGraphNode_t> Seen;
  stream::Frontier Reached = After;
  for (size_t I = 0; I < Reached.size() && Holders.size() < GapsByHolder.size(); ++I) {
    const cudaGraphNode_t Next = Reached[I].Node;
    if (Next < GapsByHolder.begin()->first || !Seen.insert(Next).second)
      continue;
    if (GapsByHolder.contains(Next))
      Holders.push_back(Next);
    const stream::Frontier &Earlier = Node::find(Next)->Dependencies;
    Reached.insert(Reached.end(), Earlier.begin(), Earlier.end());
  }
  return Holders;
}

BlockRef Storage::allocate(size_t Size, int Device, const stream::Frontier &After,
                           std::vector<Gap> &Spare) {
  if (Size > PTRDIFF_MAX)
    return nullptr;
  const size_t Room = memory::roundUp(Size, Alignment);
  const std::vector<cudaGraphNode_t> Holders = findHoldersBefore(After);
  for (const cudaGraphNode_t Each : Holders)
    std::ranges::copy(GapsByHolder.at(Each), std::back_inserter(Spare));
  joinNeighbours(Spare);

  Gap *Best = nullptr;
  for (Gap &Each : Spare)
    if (Each.Place.Within->Device == Device && Each.Place.Size >= Room &&
        (!Best || Each.Place.Size < Best->Place.Size))
      Best = &Each;
  if (!Best) {
    std::optional<Gap> New = makeRoom(Room, Device, Spare);
    if (!New)
      return nullptr;
    Best = &Spare.emplace_back(std::move(*New));
  }
  Piece &Place = Best->Place;
  BlockRef Result = std::move(Best->Last);
  if (!Result || Result->Size != Size)
    Result = Block::create({Place.Within, Place.Offset, Room}, Size);
  if (!Result)
    return nullptr;
  Place.Offset += Room;
  Place.Size -= Room;
  std::erase_if(Spare, [](const Gap &Each) { return Each.Place.Size == 0; });
  for (const cudaGraphNode_t Each : Holders)
    GapsByHolder.erase(Each);
  return Result;
}

void Storage::keep(cudaGraphNode_t Holder, std::vector<Gap> Gaps) {
  if (!Gaps.empty())
    GapsByHolder.emplace(Holder, std::move(Gaps));
}

} // namespace waste::graph
