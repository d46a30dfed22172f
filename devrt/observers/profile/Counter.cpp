#include "devrt/observers/profile/Counter.h"

#include "devrt/engine/exec/ClusterRunner.h"
#include "devrt/engine/exec/Lanes.h"
#include "devrt/engine/exec/WarpLayout.h"
#include "devrt/observers/profile/Counts.h"
#include "devrt/observers/profile/Requests.h"

#include <numeric>

namespace waste::profile {
namespace {

class Counter final : public exec::Observer {
public:
  explicit Counter(const exec::Grid &Launch)
      : Counted{Launch.Work.Kernel->Name, Launch.Work.Kernel->DisplayName, 1} {}

  ~Counter() override {
    for (auto &[Warp, Gatherer] : Gatherers)
      Gatherer.flush(ToJoiner);
    Joiner.flush();
    addToProfile(Counted);
  }

  void onBlockStart(exec::BlockRunner &Block) override {
    ++Counted.Blocks;
    Counted.Threads += exec::volumeOf(Block.block().BlockDim);
    for (auto &[Warp, Gatherer] : Gatherers)
      if (Warp.first == Block.slot())
        Gatherer.flush(ToJoiner);
  }

  /// What is too wide or too little aligned for one request takes several.
  void onAccess(const exec::Event &Access, std::span<const exec::Run> Runs) override {
    if (!Runs.empty() && Access.Block.cluster().isInTensorMemory(Runs[0].address()))
      return;
    const uint32_t Width = std::gcd(alignmentOf(Access.Site), Access.Site.Size);
    Issue Piece = issueOf(Access);
    Piece.Size = Width;
    for (uint64_t Offset = 0;; Offset += Width) {
      Piece.Lanes = Piece.SharedLanes = 0;
      for (const exec::Run &Each : Runs) {
        const uint32_t Lanes = Each.lanes();
        Piece.Lanes |= Offset < Each.Size ? Lanes : 0;
        Piece.SharedLanes |= Each.Region->Space == exec::AddressSpace::Shared ? Lanes : 0;
      }
      if (!Piece.Lanes)
        return;
      exec::forEachLane(Piece.Lanes,
                        [&](unsigned Lane) { Piece.Values[Lane] = Access.First[Lane] + Offset; });
      take(Access, Piece);
    }
  }

  void onBranch(const exec::Event &Raised) override {
    Issue Ways = issueOf(Raised);
    exec::forEachLane(Ways.Lanes, [&](unsigned Lane) { Ways.Values[Lane] = Raised.First[Lane]; });
    take(Raised, Ways);
  }

  void onOrder(const exec::Event &Raised) override {
    if (Raised.Site.Kind < abi::Event::Barrier || Raised.Site.Kind > abi::Event::GridBarrier)
      return;
    if (Raised.Site.Traits & abi::Leaves)
      return leaveBarrier(Raised);
    take(Raised, issueOf(Raised));
    if (Raised.IsScalar)
      AtBarriers[warpOf(Raised)] |= Raised.Lanes;
  }

private:
  static Issue issueOf(const exec::Event &Raised) {
    constexpr uint64_t MostWarps = 32;
    Issue Made;
    Made.Lanes = Raised.Lanes;
    Made.Site = &Raised.Site;
    Made.Block = Raised.Block.block().BlockIdx;
    Made.Warp = Raised.Warp;
    Made.WarpInGrid = Raised.Block.blockNumber() * MostWarps + Raised.Warp;
    return Made;
  }

  static std::pair<unsigned, uint32_t> warpOf(const exec::Event &Raised) {
    return {Raised.Block.slot(), Raised.Warp};
  }

  void take(const exec::Event &Raised, const Issue &Made) {
    if (Raised.IsScalar) {
      Counted.IsApproximate = true;
      LaneGatherer &Gatherer = Gatherers[warpOf(Raised)];
      while (!Gatherer.add(Made))
        Gatherer.flush(ToJoiner);
      return;
    }
    // Vector code runs the functions that it calls a lane at a time.
    if (Counted.IsApproximate)
      Gatherers[warpOf(Raised)].flush(ToJoiner);
    Joiner.add(Made);
  }

  /// When the first lane leaves, all have arrived, and are together from here on.
  void leaveBarrier(const exec::Event &Raised) {
    uint32_t &Waiting = AtBarriers[warpOf(Raised)];
    if (Waiting & Raised.Lanes) {
      Waiting = 0;
      Gatherers[warpOf(Raised)].flush(ToJoiner);
    }
  }

  void count(const Issue &Made) {
    const abi::Event Kind = Made.Site->Kind;
    if (Kind == abi::Event::Update)
      return record(Made, Atomic, Made, turnsOf(Made));
    if (Kind == abi::Event::Branch)
      return record(Made, Branch, Made, waysOf(Made));
    if (Kind >= abi::Event::Barrier)
      return record(Made, Barrier, Made, {});
    const bool Reads = Kind == abi::Event::Read;
    Request Part = Made;
    if ((Part.Lanes = Made.Lanes & ~Made.SharedLanes))
      record(Made, Reads ? GlobalLoad : GlobalStore, Part, sectorsOf(Part));
    if ((Part.Lanes = Made.Lanes & Made.SharedLanes))
      record(Made, Reads ? SharedLoad : SharedStore, Part, passesOf(Part, Reads, Banks));
  }

  void record(const Issue &From, Activity What, const Request &Made, Cost Paid) {
    const abi::EventSite &Site = *From.Site;
    if (Site.Index >= BySite.size())
      BySite.resize(Site.Index + 1);
    if (!BySite[Site.Index])
      BySite[Site.Index] = &Counted.Lines[{Site.File ? Site.File : "", Site.Line}];
    Count &Sum = (*BySite[Site.Index])[What];
    if (Sum.Requests++ == 0 || Paid.Excess > Sum.Worst.Paid.Excess)
      Sum.Worst = {Made, Paid, From.Block, From.Warp};
    Sum.Lanes += std::popcount(Made.Lanes);
    Sum.Total += Paid.Total;
    Sum.Excess += Paid.Excess;
  }

  const uint32_t Banks = bankCount();
  KernelCounts Counted;
  std::vector<LineCounts *> BySite;
  // By slot and warp.
  std::map<std::pair<unsigned, uint32_t>, LaneGatherer> Gatherers;
  std::map<std::pair<unsigned, uint32_t>, uint32_t> AtBarriers; ///< Lanes of scalar code.
  FieldJoiner Joiner{[this](const Issue &Made) { count(Made); }};
  const IssueSink ToJoiner = [this](const Issue &Made) { Joiner.add(Made); };
};

} // namespace

std::unique_ptr<exec::Observer> countCosts(const exec::Grid &Launch) {
  return std::make_unique<Counter>(Launch);
}

} // namespace waste::profile
