#include "devrt/observers/check/Ordering.h"

#include "devrt/base/cpu/Cpu.h"
#include "devrt/engine/exec/Lanes.h"

#include <utility>

namespace waste::check {
namespace {

using abi::Strength;
using exec::Event;

/// Beyond this many flags, the lanes of one event share a message, which bounds its cost in memory.
constexpr size_t MostSeparateFlags = size_t{1} << 16;

/// Each lane of the group gets to know all that any of them knew.
WASTE_VECTORIZED void pool(std::array<Time, abi::WarpSize> *Heard, uint32_t Group, Time Now) {
  std::array<Time, abi::WarpSize> Pooled;
  for (uint32_t Other = 0; Other < abi::WarpSize; ++Other)
    Pooled[Other] = Group >> Other & 1 ? Now : 0;
  for (uint32_t Left = Group; Left; Left &= Left - 1)
    for (uint32_t Other = 0; Other < abi::WarpSize; ++Other)
      Pooled[Other] = std::max(Pooled[Other], Heard[std::countr_zero(Left)][Other]);
  for (uint32_t Left = Group; Left; Left &= Left - 1)
    Heard[std::countr_zero(Left)] = Pooled;
}

/// Calls Visit with the first lane and all lanes of each set that AreAlike finds.
template <class Test, class Visitor> void forEachSet(uint32_t Lanes, Test AreAlike, Visitor Visit) {
  while (Lanes) {
    const unsigned First = std::countr_zero(Lanes);
    uint32_t Set = 0;
    exec::forEachLane(Lanes,
                      [&](unsigned Lane) { Set |= uint32_t{AreAlike(First, Lane)} << Lane; });
    Visit(First, Set);
    Lanes &= ~Set;
  }
}

} // namespace

void Flags::add(uint64_t Address, const Message &New) {
  std::call_once(Made, [&] { Shards = std::make_unique<Shard[]>(ShardCount); });
  Shard &Own = Shards[Address % ShardCount];
  const std::scoped_lock Guard(Own.Lock);
  const auto [Entry, IsNew] = Own.Messages.try_emplace(Address);
  Entry->second.Known |= New.Known;
  Entry->second.Stage = std::max(Entry->second.Stage, New.Stage);
  if (IsNew)
    ++Count;
}

Flags::Message Flags::at(uint64_t Address) {
  if (Count == 0)
    return {};
  Shard &Own = Shards[Address % ShardCount];
  const std::scoped_lock Guard(Own.Lock);
  const auto Found = Own.Messages.find(Address);
  return Found == Own.Messages.end() ? Message() : Found->second;
}

void Ordering::onBlockStart(exec::BlockRunner &Started) {
  ClusterState &Cluster = Clusters[Started.cluster().number()];
  if (Cluster.BlocksLeft == 0) {
    Cluster.Now = Cluster.GridBarrier = Cluster.GridOpenings = Cluster.Stage = 0;
    Cluster.AtBarrier[0] = Cluster.AtBarrier[1] = {};
    if (!Cluster.InShared.empty())
      Cluster.InShared.clear();
    Cluster.BlocksLeft = Started.cluster().size();
  }
  BlockState &Block = Blocks[Started];
  Block.Cluster = &Cluster;
  Block.Number = Started.blockNumber();
  Block.Barrier = 0;
  Block.Warps.resize(exec::Attendance::of(Started).warpCount());
  for (WarpState &Warp : Block.Warps) {
    if (Warp.ByLane && Warp.AnyLanes)
      Warp.ByLane->Heard = {};
    Warp.WholeWarp = Warp.AnyLanes = Warp.InBlockScope = Warp.ClusterRounds = 0;
    Warp.Standings.clear();
  }
}

void Ordering::onBlockEnd(exec::BlockRunner &Ended) {
  BlockState &Block = Blocks[Ended];
  --Block.Cluster->BlocksLeft;
  Block.HasFenced = Block.HasStandings = false;
  Block.AtClusterBarrier = {};
  if (Block.Common.Known || Block.Common.ForBlock.Others)
    Block.Common = {};
  if (!Block.ForBlock.empty())
    Block.ForBlock.clear();
  if (!Block.Named.empty())
    Block.Named.clear();
}

Ordering::LaneState &Ordering::lanesOf(WarpState &Warp) {
  if (!Warp.ByLane)
    Warp.ByLane = std::make_unique<LaneState>();
  return *Warp.ByLane;
}

Time Ordering::tick(BlockState &Block) {
  if (++Block.Cluster->Now == 0) [[unlikely]]
    report::failRun("a block is too long for --check=race, which may misjudge the rest of it");
  return Block.Cluster->Now;
}

std::span<const Ordering::Standing> Ordering::standingsOf(const BlockState &Block, uint32_t Warp) {
  const std::vector<Standing> &Own = Block.Warps[Warp].Standings;
  return Own.empty() ? std::span(&Block.Common, 1) : Own;
}

/// Returns standings that are those of Lanes alone. They come last in the warp's list.
std::span<Ordering::Standing> Ordering::separate(BlockState &Block, uint32_t Warp, uint32_t Lanes) {
  std::vector<Standing> &All = Block.Warps[Warp].Standings;
  if (All.empty())
    All.push_back(Block.Common);
  Block.HasStandings = true;
  for (size_t Index = 0, Count = All.size(); Index < Count; ++Index)
    if ((All[Index].Lanes & Lanes) && (All[Index].Lanes & ~Lanes)) {
      All.push_back(Standing(All[Index]));
      All.back().Lanes &= Lanes;
      All[Index].Lanes &= ~Lanes;
    }
  return std::ranges::partition(All, [&](const Standing &Each) { return !(Each.Lanes & Lanes); });
}

const Knowledge &Ordering::knownBy(const Event &Raised, unsigned Lane) {
  return std::ranges::find_if(standingsOf(Blocks[Raised.Block], Raised.Warp),
                              [&](const Standing &Each) { return Each.Lanes >> Lane & 1; })
      ->Known;
}

uint32_t Ordering::lanesLike(const Event &Raised, unsigned Lane) {
  const Knowledge &Own = knownBy(Raised, Lane);
  uint32_t Lanes = 0;
  for (const Standing &Each : standingsOf(Blocks[Raised.Block], Raised.Warp))
    Lanes |= Each.Known == Own ? Each.Lanes : 0;
  return Lanes;
}

bool Ordering::precedes(Stamp Earlier, const Event &Raised, unsigned Lane) {
  const BlockState &Block = Blocks[Raised.Block];
  if (Earlier.Block == Block.Number) {
    if (Earlier.Thread == Raised.threadOf(Lane) || Earlier.When < Block.Barrier)
      return true;
    const WarpState &Warp = Block.Warps[Raised.Warp];
    if (Earlier.Thread / abi::WarpSize == Raised.Warp &&
        (Earlier.When < Warp.WholeWarp ||
         (Warp.ByLane && Earlier.When < Warp.ByLane->Heard[Lane][Earlier.Thread % abi::WarpSize])))
      return true;
  }
  return Earlier.When < Block.Cluster->GridBarrier || knownBy(Raised, Lane).covers(Earlier);
}

bool Ordering::warpPrecedes(Stamp Earlier, const Event &Raised) {
  const BlockState &Block = Blocks[Raised.Block];
  if (Earlier.Block == Block.Number &&
      (Earlier.When < Block.Barrier || (Earlier.Thread / abi::WarpSize == Raised.Warp &&
                                        Earlier.When < Block.Warps[Raised.Warp].WholeWarp)))
    return true;
  return std::ranges::all_of(standingsOf(Block, Raised.Warp), [&](const Standing &Each) {
    return !(Each.Lanes & Raised.Lanes) || Each.Known.coversWarp(Earlier);
  });
}

/// What the block's barrier and warp functions have put before any of the lanes.
Knowledge Ordering::metBy(const BlockState &Block, uint32_t Warp, uint32_t Lanes) {
  const WarpState &Own = Block.Warps[Warp];
  Knowledge Met = Knowledge::ofBlock(Block.Number, Block.Barrier);
  const Time ForAll = std::max(Block.Barrier, Own.WholeWarp);
  if (ForAll > Block.Barrier)
    Met |= Knowledge::ofLanes(Block.Number, Warp, UINT32_MAX, ForAll);
  if (Own.AnyLanes <= ForAll)
    return Met;
  LaneTimes Heard{};
  exec::forEachLane(Lanes, [&](unsigned Lane) {
    std::ranges::transform(Heard, Own.ByLane->Heard[Lane], Heard.begin(), std::ranges::max);
  });
  forEachSet(
      UINT32_MAX, [&](unsigned One, unsigned Other) { return Heard[One] == Heard[Other]; },
      [&](unsigned First, uint32_t Set) {
        if (Heard[First] > ForAll)
          Met |= Knowledge::ofLanes(Block.Number, Warp, Set, Heard[First]);
      });
  return Met;
}

/// All that precedes the next step of any of the lanes.
Knowledge Ordering::pastOf(BlockState &Block, uint32_t Warp, uint32_t Lanes) {
  Knowledge Past =
      metBy(Block, Warp, Lanes) | Knowledge::ofLanes(Block.Number, Warp, Lanes, tick(Block));
  for (const Standing &Each : standingsOf(Block, Warp))
    if (Each.Lanes & Lanes)
      Past |= Each.Known;
  return Past;
}

void Ordering::learn(BlockState &Block, uint32_t Warp, uint32_t Lanes, const Knowledge &News) {
  if (!News || !Lanes)
    return;
  Knowledge Before, After = News;
  for (Standing &Each : separate(Block, Warp, Lanes)) {
    if (Each.Known != Before) {
      Before = Each.Known;
      After = Before | News;
    }
    Each.Known = After;
  }
}

/// Threads that meet can each pass on what any of them had fenced.
void Ordering::addTo(Standing &Pooled, const BlockState &Block, uint32_t Warp,
                     const Standing &Part) {
  Pooled.Known |= Part.Known;
  for (Ready Standing::*Scope : {&Standing::ForBlock, &Standing::ForDevice}) {
    (Pooled.*Scope).Others |= (Part.*Scope).Others;
    (Pooled.*Scope).Others |= Knowledge::ofLanes(Block.Number, Warp, Part.Lanes, (Part.*Scope).Own);
  }
}

void Ordering::onBarrierOpens(const Event &Raised) {
  BlockState &Block = Blocks[Raised.Block];
  Block.Barrier = tick(Block);
  if (!std::exchange(Block.HasStandings, false))
    return;
  for (uint32_t Warp = 0; Warp < Block.Warps.size(); ++Warp) {
    for (const Standing &Each : Block.Warps[Warp].Standings)
      addTo(Block.Common, Block, Warp, Each);
    Block.Warps[Warp].Standings.clear();
  }
}

void Ordering::onLanesMeet(const Event &Raised, uint32_t Group, uint32_t) {
  BlockState &Block = Blocks[Raised.Block];
  WarpState &Warp = Block.Warps[Raised.Warp];
  if (Group == exec::Attendance::of(Raised.Block).lanesOf(Raised.Warp))
    Warp.WholeWarp = tick(Block);
  else
    pool(lanesOf(Warp).Heard.data(), Group, Warp.AnyLanes = tick(Block));
  if (Warp.Standings.empty())
    return;
  const std::span Parts = separate(Block, Raised.Warp, Group);
  if (Parts.size() == 1 && Parts[0].ForBlock.Own == 0)
    return;
  Standing Pooled{Group, {}, {}, {}};
  for (const Standing &Each : Parts)
    addTo(Pooled, Block, Raised.Warp, Each);
  Warp.Standings.resize(Warp.Standings.size() - Parts.size());
  Warp.Standings.push_back(std::move(Pooled));
}

void Ordering::fence(const Event &Raised) {
  BlockState &Block = Blocks[Raised.Block];
  const WarpState &Warp = Block.Warps[Raised.Warp];
  const bool IsForDevice = strengthOf(Raised) == Strength::Atomic;
  const bool HaveMetInPart = Warp.AnyLanes > std::max(Block.Barrier, Warp.WholeWarp);
  const Time Now = tick(Block);
  Block.HasFenced = true;
  forEachSet(
      Raised.Lanes,
      [&](unsigned One, unsigned Other) {
        return !HaveMetInPart || Warp.ByLane->Heard[One] == Warp.ByLane->Heard[Other];
      },
      [&](unsigned First, uint32_t Set) {
        const Knowledge Met = metBy(Block, Raised.Warp, 1U << First);
        for (Standing &Each : separate(Block, Raised.Warp, Set)) {
          Each.ForBlock = {Each.Known | Met, Now};
          if (IsForDevice)
            Each.ForDevice = Each.ForBlock;
        }
      });
}

void Ordering::publish(const Event &Write, uint32_t Lanes) {
  BlockState &Block = Blocks[Write.Block];
  const bool Releases = Write.Site.Traits & abi::Releases;
  if (!Lanes || !(Releases || Block.HasFenced))
    return;
  WarpState &Warp = Block.Warps[Write.Warp];
  Warp.HavePublished |= Lanes;
  exec::forEachLane(Lanes,
                    [&](unsigned Lane) { lanesOf(Warp).PublishedAt[Lane] = Block.Cluster->Now; });

  const bool IsNarrow = strengthOf(Write) == Strength::BlockAtomic;
  auto Send = [&](unsigned, uint32_t Senders) {
    auto MessageFor = [&](Ready Standing::*Scope) {
      Knowledge Sent;
      for (const Standing &Each : standingsOf(Block, Write.Warp))
        if (const Ready &Fenced = Each.*Scope; Each.Lanes & Senders)
          Sent |= Fenced.Others |
                  Knowledge::ofLanes(Block.Number, Write.Warp, Each.Lanes & Senders, Fenced.Own);
      return Sent;
    };
    Knowledge ForBlock =
        Releases ? pastOf(Block, Write.Warp, Senders) : MessageFor(&Standing::ForBlock);
    if (!ForBlock)
      return;
    const bool HasOneMessage =
        !IsNarrow &&
        (Releases || std::ranges::all_of(standingsOf(Block, Write.Warp), [&](const Standing &Each) {
           return !(Each.Lanes & Senders) || (Each.ForBlock.Others == Each.ForDevice.Others &&
                                              Each.ForBlock.Own == Each.ForDevice.Own);
         }));
    const Knowledge Itself =
        Knowledge::ofLanes(Block.Number, Write.Warp, Senders, tick(Block), Knowledge::Flags);
    ForBlock |= Itself;
    Knowledge ForDevice = HasOneMessage ? ForBlock : Knowledge();
    if (!HasOneMessage && !IsNarrow && (ForDevice = MessageFor(&Standing::ForDevice)))
      ForDevice |= Itself;

    uint64_t Last = 0;
    exec::forEachLane(Senders, [&](unsigned Lane) {
      const uint64_t Address = Write.First[Lane];
      if (std::exchange(Last, Address) == Address)
        return;
      if (!HasOneMessage)
        Block.ForBlock[Address] |= ForBlock;
      if (ForDevice && Write.Block.cluster().holds(Address))
        Block.Cluster->InShared[Address] |= ForDevice;
      else if (ForDevice)
        InGlobal.add(Address, {ForDevice, Block.Cluster->Stage + 1});
    });
  };
  if (InGlobal.size() + Block.ForBlock.size() > MostSeparateFlags)
    return Send(0, Lanes);
  forEachSet(
      Lanes, [&](unsigned One, unsigned Other) { return Write.First[One] == Write.First[Other]; },
      Send);
}

void Ordering::receive(const Event &Read, std::span<const exec::Run> Runs) {
  BlockState &Block = Blocks[Read.Block];
  ClusterState &Cluster = *Block.Cluster;
  if (Block.ForBlock.empty() && Cluster.InShared.empty() && InGlobal.size() == 0)
    return;
  auto Receive = [&](uint64_t Address, uint32_t Lanes) {
    Flags::Message News;
    if (!Read.Block.cluster().holds(Address))
      News = InGlobal.at(Address);
    for (const Messages *Near : {&Block.ForBlock, &Cluster.InShared})
      if (const auto Found = Near->find(Address); Found != Near->end())
        News.Known |= Found->second;
    Cluster.Stage = std::max(Cluster.Stage, News.Stage);
    learn(Block, Read.Warp, Lanes, News.Known);
  };
  for (const exec::Run &Each : Runs) {
    if (Each.Stride == 0)
      Receive(Each.address(), Each.lanes());
    for (unsigned Index = 0; Each.Stride != 0 && Index < Each.LaneCount; ++Index)
      Receive(Each.ofLane(Index).address(), Each.ofLane(Index).lanes());
  }
}

/// An atomic operation that is alone neither tells nor learns anything.
bool Ordering::ignores(const Event &Access, const exec::KernelRegion &Region) {
  return Region.Space == exec::AddressSpace::Shared && Access.Block.cluster().size() == 1 &&
         (Access.Site.Traits & abi::AloneInShared);
}

void Ordering::onPublish(const Event &Update) { publish(Update, Update.Lanes); }

void Ordering::onAccess(const Event &Access, std::span<const exec::Run> Runs) {
  if (Access.Site.Kind != abi::Event::Read) {
    WarpState &Warp = warpOf(Access);
    publish(Access, Access.Lanes & ~Warp.HavePublished);
    TimeOfLastWrite = Warp.HavePublished >> Access.firstLane() & 1
                          ? Warp.ByLane->PublishedAt[Access.firstLane()]
                          : UINT32_MAX;
    Warp.HavePublished &= ~Access.Lanes;
  }
  if (Access.Site.Kind != abi::Event::Write)
    receive(Access, Runs);
}

void Ordering::passNamedBarrier(const Event &Raised) {
  BlockState &Block = Blocks[Raised.Block];
  NamedBarrier &Barrier = Block.Named[Raised.First[Raised.firstLane()]];
  if (!(Raised.Site.Traits & abi::Leaves)) {
    Barrier.Arrived |= pastOf(Block, Raised.Warp, Raised.Lanes);
    if (!(Raised.Site.Traits & abi::GoesOn))
      Barrier.Waiting[Raised.Warp] |= Raised.Lanes;
  } else if (Barrier.Waiting[Raised.Warp] & Raised.Lanes) {
    // The first to leave may be back before the last has left.
    for (uint32_t Warp = 0; Warp < Block.Warps.size(); ++Warp)
      learn(Block, Warp, std::exchange(Barrier.Waiting[Warp], 0), Barrier.Arrived);
  }
}

/// What a thread does between its arrival and its wait is not passed on. A relaxed arrival tells
/// other blocks only what a fence has made ready.
void Ordering::passClusterBarrier(const Event &Raised) {
  BlockState &Block = Blocks[Raised.Block];
  uint32_t &Rounds = Block.Warps[Raised.Warp].ClusterRounds;
  const unsigned Round = Rounds >> Raised.firstLane() & 1;
  Knowledge &Arrived = Block.Cluster->AtBarrier[Round], &InBlock = Block.AtClusterBarrier[Round];
  if (Raised.Site.Traits & abi::GoesOn) {
    const bool IsRelaxed = strengthOf(Raised) == Strength::BlockAtomic;
    (IsRelaxed ? InBlock : Arrived) |= pastOf(Block, Raised.Warp, Raised.Lanes);
    for (const Standing &Each : standingsOf(Block, Raised.Warp))
      if (const uint32_t Lanes = Each.Lanes & Raised.Lanes; Lanes && IsRelaxed)
        Arrived |= Each.ForDevice.Others |
                   Knowledge::ofLanes(Block.Number, Raised.Warp, Lanes, Each.ForDevice.Own);
  } else if (Raised.Site.Traits & abi::Leaves) {
    learn(Block, Raised.Warp, Raised.Lanes, Arrived | InBlock);
    Rounds ^= Raised.Lanes;
  }
}

void Ordering::onOrder(const Event &Raised) {
  switch (Raised.Site.Kind) {
  case abi::Event::Fence:
    return fence(Raised);
  case abi::Event::BlockScope:
    warpOf(Raised).InBlockScope &= ~Raised.Lanes;
    warpOf(Raised).InBlockScope |= Raised.First[Raised.firstLane()] ? Raised.Lanes : 0;
    return;
  case abi::Event::NamedBarrier:
    return passNamedBarrier(Raised);
  case abi::Event::ClusterBarrier:
    return passClusterBarrier(Raised);
  case abi::Event::GridBarrier: {
    BlockState &Block = Blocks[Raised.Block];
    if (const uint64_t Openings = Raised.Block.grid().Barrier.openings();
        (Raised.Site.Traits & abi::Leaves) &&
        std::exchange(Block.Cluster->GridOpenings, Openings) != Openings)
      Block.Cluster->GridBarrier = tick(Block);
    return;
  }
  default:
    return;
  }
}

} // namespace waste::check
