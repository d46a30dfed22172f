// Finds data races within a launch, in shared and global memory.
//
// Those within a cluster are found as they happen, by a shadow of its own (RaceShadow.h). A block's
// barrier empties that, so it stays small, and no other worker looks at it. Those between clusters
// are found from their logs when the launch ends (RaceLog.h).
#include "devrt/observers/check/Races.h"

#include "devrt/engine/exec/WarpLayout.h"
#include "devrt/observers/check/ClusterLog.h"
#include "devrt/observers/check/RaceReport.h"

#include <cstring>
#include <utility>

namespace waste::check {

std::shared_ptr<RaceLog> RaceLogs::after(uint64_t GridBarriers) {
  const std::scoped_lock Guard(Lock);
  if (!Latest || GridBarriers != Openings)
    Latest = std::make_shared<RaceLog>(Launch);
  Openings = GridBarriers;
  return Latest;
}

namespace {

/// Whether abi::OwnsElement holds: the launch has one dimension, and one way into Region.
bool keepsElementsApart(const exec::Launch &Work, const memory::Region &Region) {
  if (Work.Block.Y * Work.Block.Z != 1 || Work.Grid.Y * Work.Grid.Z != 1 ||
      uint64_t{Work.Grid.X} * Work.Block.X > INT32_MAX)
    return false;
  // A pointer may have been moved out of its array on purpose.
  const uint64_t Slack = std::max<uint64_t>(Region.Size, 1 << 20);
  unsigned Ways = 0;
  for (size_t At = 0; At + sizeof(uint64_t) <= Work.Kernel->ParamsSize; At += sizeof(uint64_t)) {
    uint64_t Word = 0;
    std::memcpy(&Word, Work.Params + At, sizeof Word);
    Ways += Word - (Region.Begin - Slack) < Region.Size + 2 * Slack;
  }
  return Ways == 1;
}

class Races final : public exec::Observer, Judge {
public:
  Races(RaceLogs &Logs, Ordering &Order)
      : Launch(Logs.Launch), Logs(Logs), Order(Order), Log(Logs.after(0)) {}

  ~Races() override {
    for (const std::unique_ptr<ClusterState> &Each : Clusters.all())
      if (Each && Each->BlocksLeft)
        Each->InGlobal.end(Cursor);
  }

  bool heeds(const abi::EventSite &Site) const override {
    return exec::isAccess(Site) || Site.Kind == abi::Event::Barrier ||
           Site.Kind == abi::Event::GridBarrier;
  }

  bool ignores(const exec::Event &Raised, const exec::KernelRegion &Region) override {
    if (Region.Space == exec::AddressSpace::Shared)
      return (Raised.Site.Traits & abi::AloneInShared) && IsOneBlock;
    return ((Raised.Site.Traits & abi::AloneInGlobal) && !exec::mayBeWritten(Raised, Region)) ||
           ((Raised.Site.Traits & abi::OwnsElement) && keepsElementsApart(Launch.Work, Region));
  }

  void onBlockStart(exec::BlockRunner &Started) override {
    Running.Runner = nullptr;
    const exec::ClusterRunner &Runner = Started.cluster();
    ClusterState &Cluster = Clusters[Runner.number()];
    if (Cluster.BlocksLeft)
      return;
    Cluster.BlocksLeft = Runner.size();
    Cluster.Number = Started.blockNumber();
    Cluster.GridOpenings = 0;
    Cluster.Shadow.forget();
    Cluster.InGlobal.begin(Log, Cluster.Number);
    Cluster.Runner = &Runner;
    Cluster.InShared.resize(size_t{Runner.size()} * Runner.sharedSize() / LineSize);
  }

  void onBlockEnd(exec::BlockRunner &Ended) override {
    if (ClusterState &Cluster = Clusters[Ended.cluster().number()]; --Cluster.BlocksLeft == 0)
      Cluster.InGlobal.end(Cursor);
  }

  void onBarrierOpens(const exec::Event &Raised) override {
    if (IsOneBlock)
      Clusters[Raised.Block.cluster().number()].Shadow.forget();
  }

  void onOrder(const exec::Event &Raised) override {
    if (Raised.Site.Kind != abi::Event::GridBarrier || !(Raised.Site.Traits & abi::Leaves))
      return;
    ClusterState &Cluster = Clusters[Raised.Block.cluster().number()];
    const uint64_t Openings = Launch.Barrier.openings();
    if (std::exchange(Cluster.GridOpenings, Openings) == Openings)
      return;
    Cluster.InGlobal.end(Cursor);
    Cluster.Shadow.forget();
    Cluster.InGlobal.begin(Log = Logs.after(Openings), Cluster.Number);
  }

  void onAccess(const exec::Event &Raised, std::span<const exec::Run> Runs) override {
    if (Raised.Site.SpareThreads == 0) [[likely]]
      return visit(Raised, Runs);
    exec::Run Used[abi::WarpSize];
    size_t Count = 0;
    for (const exec::Run &Each : Runs)
      for (unsigned Index = 0; Index < Each.LaneCount; ++Index)
        if (!(Raised.threadOf(Each.FirstLane + Index) % Launch.Work.Block.X &
              Raised.Site.SpareThreads))
          Used[Count++] = Each.ofLane(Index);
    if (Count != 0)
      visit(Raised, {Used, Count});
  }

private:
  void visit(const exec::Event &Raised, std::span<const exec::Run> Runs) {
    if (&Raised.Block != Running.Runner) [[unlikely]]
      Running = {&Raised.Block, &Clusters[Raised.Block.cluster().number()],
                 &Order.clockOf(Raised.Block), Order.stamp(Raised, 0).Block};
    const abi::EventSite &Site = Raised.Site;
    Access = &Raised;
    IsLogging = false;
    Occasion Common{&Site,
                    Running.Number,
                    Raised.Warp,
                    *Running.Now,
                    0,
                    abi::Strength::Plain,
                    Site.Kind == abi::Event::Read ? Reads : Writes};
    if (Site.Order != abi::Strength::Plain) [[unlikely]] {
      Common.When = Order.stampOfAccess(Raised).When;
      Common.Order = Order.strengthOf(Raised);
      Common.How = usageOf(Site.Kind, Common.Order, IsOneBlock);
    }
    for (const exec::Run &Each : Runs) {
      Region = Each.Region;
      if (Region->Space == exec::AddressSpace::Shared)
        visitShared(*Running.Cluster, Each, Common);
      else
        visitGlobal(*Running.Cluster, Each, Common);
    }
  }

  struct ClusterState {
    uint32_t Number = 0, BlocksLeft = 0;
    uint64_t GridOpenings = 0;
    const exec::ClusterRunner *Runner = nullptr;
    RaceShadow Shadow;
    std::vector<RaceShadow::Line> InShared;
    ClusterLog InGlobal;
  };

  [[gnu::always_inline]] void visitShared(ClusterState &Cluster, const exec::Run &Whole,
                                          const Occasion &Common) {
    forEachLine(Whole, [&](uint64_t Address, LineBytes Bytes,
                           const exec::Run &Part) __attribute__((always_inline)) {
      Cluster.Shadow.add(Cluster.InShared[Cluster.Runner->byteNumberOf(Address) / LineSize],
                         Line = Address, Bytes, Part, Common, *this);
    });
  }

  [[gnu::noinline]] void visitGlobal(ClusterState &Cluster, const exec::Run &Whole,
                                     const Occasion &Common) {
    ClusterLog &Own = Cluster.InGlobal;
    if (!IsLogging)
      Own.forgetFreedMemory(Cluster.Shadow);
    Screen &Where = Own.screenOf(*Whole.Region);
    const Usage ForOthers = usageOf(Common.Site->Kind, Common.Order, false);
    bool IsRepeat = true, HasNewBytes = false;
    forEachLine(Whole, [&](uint64_t Address, LineBytes Bytes,
                           const exec::Run &Part) __attribute__((always_inline)) {
      ClusterLog::Line &Here = Own.lineOf(Where, Address);
      IsRepeat &= !Cluster.Shadow.add(Here.Recent, Line = Address, Bytes, Part, Common, *this);
      const LineBytes Read = ForOthers == Atomics ? 0 : Bytes;
      const LineBytes Updated = ForOthers == Reads ? 0 : Bytes;
      HasNewBytes |= (Read & ~Here.Read) || (Updated & ~Here.Updated);
      Here.Read |= Read;
      Here.Updated |= Updated;
    });
    if (Launch.ClusterCount > 1 && (HasNewBytes || !(IsRepeat || Own.isOverBudget())))
      log(Own, Whole, Where, Common);
  }

  void log(ClusterLog &Own, const exec::Run &Whole, Screen &Where, const Occasion &Common) {
    if (!std::exchange(IsLogging, true))
      Own.beginEvent(Access->Site, Access->Second);
    const uint32_t Stage = Order.stageOf(*Access);
    if (Stage == 0)
      return Own.add(Whole, Where, Common, Stage, nullptr);
    if (!(Whole.lanes() & ~Order.lanesLike(*Access, Whole.FirstLane)))
      return Own.add(Whole, Where, Common, Stage, &Order.knownBy(*Access, Whole.FirstLane));
    for (unsigned Index = 0; Index < Whole.LaneCount; ++Index)
      Own.add(Whole.ofLane(Index), Where, Common, Stage,
              &Order.knownBy(*Access, Whole.FirstLane + Index));
  }

  static unsigned laneOf(const Record &Whole, unsigned Index) {
    return Whole.stampOf(Index).Thread % abi::WarpSize;
  }

  bool allPrecede(const Record &Old, const Record &) override {
    return Order.warpPrecedes(Old.First, *Access);
  }

  Verdict order(const Encounter &Two) override {
    const unsigned Lane = laneOf(Two.New, Two.NewIndex);
    return Order.precedes(Two.Old.stampOf(Two.OldIndex), *Access, Lane) ||
                   Two.Old.isAmong(Order.knownBy(*Access, Lane), Two.OldIndex, Two.New)
               ? Precedes
               : Unordered;
  }

  /// Memory still has the old value, unless that comes from another lane of this same event.
  bool writeSameValue(const Encounter &Two) override {
    const unsigned Lane = laneOf(Two.New, Two.NewIndex), OldLane = laneOf(Two.Old, Two.OldIndex);
    if (Two.Old.Site == Two.New.Site && Two.Old.First.Block == Two.New.First.Block &&
        Two.Old.First.Thread / abi::WarpSize == Access->Warp && (Access->Lanes >> OldLane & 1) &&
        Access->First[OldLane] == Access->First[Lane])
      return Access->Second[OldLane] == Access->Second[Lane];
    return std::memcmp(Region->translate(Access->First[Lane]), &Access->Second[Lane],
                       Access->Site.Size) == 0;
  }

  void report(const Encounter &Race, bool IsHarmless) override {
    reportRace(Launch, Race, IsHarmless, [&] {
      return exec::locate(Access->Block, *Region, Line + Race.Byte, Access->Site.Size);
    });
  }

  const exec::Grid &Launch;
  RaceLogs &Logs;
  Ordering &Order;
  const bool IsOneBlock = exec::volumeOf(Launch.ClusterDim) == 1;
  std::shared_ptr<RaceLog> Log;
  LogCursor Cursor;
  exec::PerRunner<ClusterState> Clusters;

  // Of the event in hand.
  struct {
    const exec::BlockRunner *Runner;
    ClusterState *Cluster;
    const Time *Now;
    uint32_t Number;
  } Running{};
  const exec::Event *Access = nullptr;
  const exec::KernelRegion *Region = nullptr;
  uint64_t Line = 0;
  bool IsLogging = false;
};

} // namespace

std::unique_ptr<exec::Observer> watchRaces(RaceLogs &Logs, Ordering &Order) {
  return std::make_unique<Races>(Logs, Order);
}

} // namespace waste::check
