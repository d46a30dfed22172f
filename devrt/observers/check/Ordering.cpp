#include "devrt/observers/check/Ordering.h"

#include "devrt/base/cpu/Cpu.h"
#include "devrt/engine/exec/ClusterRunner.h"
#include "devrt/engine/exec/Lanes.h"
#include "devrt/engine/exec/WarpLayout.h"

#include <utility>

namespace waste::check {
namespace {

/// Beyond this many facts and turns, all that has happened is forgotten, to bound the memory.
constexpr size_t MostRemembered = size_t{1} << 20;

/// Barriers pass knowledge on like atomic variables, at addresses that no memory has.
constexpr uint64_t NamedBarrierKeys = uint64_t{2} << 62, ClusterKeys = uint64_t{3} << 62;

/// Each lane of the group gets to know all that any of them knew.
WASTE_VECTORIZED void pool(Time (*Heard)[abi::WarpSize], uint32_t Group, Time Now) {
  Time Pooled[abi::WarpSize];
  for (uint32_t Other = 0; Other < abi::WarpSize; ++Other)
    Pooled[Other] = Group >> Other & 1 ? Now : 0;
  for (uint32_t Left = Group; Left; Left &= Left - 1)
    for (uint32_t Other = 0; Other < abi::WarpSize; ++Other)
      Pooled[Other] = std::max(Pooled[Other], Heard[std::countr_zero(Left)][Other]);
  for (uint32_t Left = Group; Left; Left &= Left - 1)
    std::ranges::copy(Pooled, Heard[std::countr_zero(Left)]);
}

} // namespace

void Ordering::onBlockStart(exec::BlockRunner &Started) {
  BlockState &Block = Blocks[Started];
  Block.Number = Started.blockNumber();
  Block.Barrier = 0;
  std::fill_n(Block.Warps.begin(), warpCountOf(Started), WarpState{});
  LastRunner = nullptr;
}

Landmarks Ordering::enter(const exec::Event &Raised) {
  if (Facts.size() > MostRemembered || Turns.size() > MostRemembered) [[unlikely]]
    forgetAll();
  if (LastRunner != &Raised.Block) [[unlikely]] {
    LastRunner = &Raised.Block;
    Running = &Blocks[Raised.Block];
    Turns.emplace_back(++Now, Running->Number);
  }
  return {Horizon, Turns.back().first, Running->Barrier,
          std::max(Running->Barrier, warpOf(Raised).WholeWarp)};
}

void Ordering::forgetAll() {
  Horizon = ++Now;
  Turns.clear();
  LastRunner = nullptr;
  Facts = {};
  Messages.clear();
  for (const std::unique_ptr<BlockState> &Block : Blocks.all())
    for (WarpState &Warp : Block->Warps)
      Warp.Learnt = Warp.LastHeard = Warp.ForBlock = Warp.ForDevice = 0;
}

uint64_t Ordering::blockAt(Time Then) const {
  if (Then >= Turns.back().first)
    return Turns.back().second;
  return std::ranges::upper_bound(Turns, Then, {}, &std::pair<Time, uint64_t>::first)[-1].second;
}

bool Ordering::happensBefore(Time Then, uint32_t Thread, const exec::Event &Access, unsigned Lane) {
  uint64_t Block = blockAt(Then);
  WarpState &Warp = warpOf(Access);
  if (Block == Running->Number) {
    if (Thread == Access.threadOf(Lane) || Then < Running->Barrier)
      return true;
    const auto &Heard = Running->Heard[Access.Warp];
    if (Thread / abi::WarpSize == Access.Warp &&
        (Then < Warp.WholeWarp || (Heard && Then < Heard->Times[Lane][Thread % abi::WarpSize])))
      return true;
  }
  return Facts.covers(Warp.Learnt, Block, Thread, Then);
}

void Ordering::onBarrierOpens(const exec::Event &Raised) {
  Running->Barrier = ++Now;
  if (Facts.size() == 0)
    return;
  std::span Warps = std::span(Running->Warps).first(warpCountOf(Raised.Block));
  for (Node WarpState::*Member :
       {&WarpState::Learnt, &WarpState::ForBlock, &WarpState::ForDevice}) {
    Node Pooled = 0, Previous = 0;
    for (WarpState &Warp : Warps)
      if (Warp.*Member != std::exchange(Previous, Warp.*Member))
        Pooled = Facts.join(Pooled, Warp.*Member, Now);
    for (WarpState &Warp : Warps)
      Warp.*Member = Pooled;
  }
}

void Ordering::onLanesMeet(const exec::Event &Raised, uint32_t Group, uint32_t) {
  WarpState &Warp = warpOf(Raised);
  Warp.AnyLanes = ++Now;
  if (Group == lanesOf(Raised.Block, Raised.Warp)) {
    Warp.WholeWarp = Now;
    return;
  }
  auto &Heard = Running->Heard[Raised.Warp];
  if (!Heard)
    Heard = std::make_unique<LaneClocks>();
  pool(Heard->Times, Group, Now);
}

Ordering::Node Ordering::knowledgeOf(const exec::Event &Raised) {
  WarpState &Warp = warpOf(Raised);
  return Facts.add(Warp.Learnt,
                   {Running->Number, Raised.Warp, Raised.Lanes, Running->Barrier, Warp.AnyLanes},
                   ++Now);
}

void Ordering::fence(const exec::Event &Raised, bool IsForDevice) {
  WarpState &Warp = warpOf(Raised);
  Node Known = knowledgeOf(Raised);
  Warp.ForBlock = Facts.join(Warp.ForBlock, Known, Now);
  if (IsForDevice)
    Warp.ForDevice = Warp.ForBlock;
}

void Ordering::learn(WarpState &Warp, Node News) {
  if (News != std::exchange(Warp.LastHeard, News))
    Warp.Learnt = Facts.join(Warp.Learnt, News, Now);
}

void Ordering::passThrough(const exec::Event &Barrier, uint64_t Key) {
  Node &Passed = Messages[Key].ForDevice;
  if (Barrier.Site.Traits & abi::Leaves) {
    learn(warpOf(Barrier), Passed);
    return;
  }
  Node Known = knowledgeOf(Barrier);
  Passed = Facts.join(Passed, Known, Now);
}

bool Ordering::hasBlockScope(const exec::Event &Access, unsigned Lane) {
  return warpOf(Access).InBlockScope >> Lane & 1;
}

void Ordering::communicate(const exec::Event &Access) {
  WarpState &Warp = warpOf(Access);
  if (Access.Site.Traits & abi::Releases)
    fence(Access, !hasBlockScope(Access, Access.firstLane()));
  if (Facts.size() == 0)
    return;
  exec::forEachLane(Access.Lanes, [&](unsigned Lane) {
    bool Tells = Access.Site.Kind != abi::Event::Read && Warp.ForBlock;
    auto Found =
        Tells ? Messages.try_emplace(Access.First[Lane]).first : Messages.find(Access.First[Lane]);
    if (Found == Messages.end())
      return;
    Message &Here = Found->second;
    bool IsFromThisBlock = Here.Block == Running->Number && Here.ForBlock;
    if (Access.Site.Kind != abi::Event::Write)
      learn(Warp, IsFromThisBlock ? Here.ForBlock : Here.ForDevice);
    if (!Tells)
      return;
    Here.ForBlock =
        Facts.join(IsFromThisBlock ? Here.ForBlock : Here.ForDevice, Warp.ForBlock, Now);
    Here.Block = Running->Number;
    if (!hasBlockScope(Access, Lane))
      Here.ForDevice = Facts.join(Here.ForDevice, Warp.ForDevice, Now);
  });
}

void Ordering::onOrder(const exec::Event &Raised) {
  enter(Raised);
  switch (Raised.Site.Kind) {
  case abi::Event::Fence:
    fence(Raised,
          Raised.Site.Order == abi::Strength::Atomic && !hasBlockScope(Raised, Raised.firstLane()));
    break;
  case abi::Event::BlockScope:
    warpOf(Raised).InBlockScope &= ~Raised.Lanes;
    warpOf(Raised).InBlockScope |= Raised.First[Raised.firstLane()] ? Raised.Lanes : 0;
    break;
  case abi::Event::NamedBarrier:
    passThrough(Raised, NamedBarrierKeys + Running->Number * exec::Barriers::NamedCount +
                            Raised.First[Raised.firstLane()]);
    break;
  case abi::Event::ClusterBarrier:
    // What a thread does between its arrival and its wait is not passed on.
    if (Raised.Site.Traits & (abi::GoesOn | abi::Leaves))
      passThrough(Raised,
                  ClusterKeys + exec::numberOf(Raised.Block.cluster().index(), Launch.Clusters));
    break;
  case abi::Event::GridBarrier:
    if (uint64_t Openings = Launch.Barrier.openings();
        Openings != std::exchange(GridBarriers, Openings))
      forgetAll();
    break;
  default:
    MeetingObserver::onOrder(Raised);
  }
}

} // namespace waste::check
