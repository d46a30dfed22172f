// Finds accesses to what an asynchronous operation still owns, and missing proxy fences.
//
// The race check sees an operation's accesses as it is issued, and so settles what came before.
// This one settles what comes after. Each word of shared memory names its last writer, and each 16
// bytes the last asynchronous reader in each of a few warpgroups; global memory has lists of the
// latest operations' ranges. Completions.h says whether such an owner is over for the thread that
// accesses.
#include "devrt/engine/exec/KernelReports.h"
#include "devrt/engine/exec/Lanes.h"
#include "devrt/observers/check/Checks.h"
#include "devrt/observers/check/Completions.h"

namespace waste::check {
namespace {

using abi::AsyncOp;
using exec::AsyncEvent, exec::Event;

constexpr uint64_t WordSize = 4, ChunkSize = 16;
/// Older operations are taken to be over.
constexpr size_t MostOperations = 1 << 16, MostInGlobal = 256;

/// An operation's position in the list of all, times 32, plus a lane. None has position 0.
using Claim = uint64_t;

std::string nameOf(const abi::AsyncSite &Site) {
  switch (Site.Form.Op) {
  case AsyncOp::SmallCopy:
    return "an asynchronous copy";
  case AsyncOp::BulkCopy:
    return "a bulk copy";
  case AsyncOp::TensorCopy:
    return "a tensor copy";
  case AsyncOp::CancelCluster:
    return "'clusterlaunchcontrol'";
  case AsyncOp::LoadColumns:
    return "'tcgen05.ld'";
  case AsyncOp::StoreColumns:
    return "'tcgen05.st'";
  case AsyncOp::MultiplyIntoColumns:
    return "'tcgen05.mma'";
  case AsyncOp::CopyToColumns:
    return "'tcgen05.cp'";
  case AsyncOp::ShiftColumns:
    return "'tcgen05.shift'";
  default:
    return "'wgmma'";
  }
}

bool writes(const abi::EventSite &Site) { return Site.Kind != abi::Event::Read; }

struct Range {
  uint64_t Begin = UINT64_MAX, End = 0;
  unsigned Lane = 0;

  bool meets(const Range &Other) const { return Begin < Other.End && Other.Begin < End; }
  void widen(const Range &Other) {
    Begin = std::min(Begin, Other.Begin);
    End = std::max(End, Other.End);
  }
};

/// What the latest operations read, or write, in global memory.
struct GlobalClaims {
  struct Entry {
    uint64_t Position = 0;
    Range Hull;
    std::vector<Range> Ranges;
  };

  void add(uint64_t Position, const Range &Added) {
    if (Entries.empty() || Entries[Newest].Position != Position) {
      Newest = Entries.size() < MostInGlobal ? Entries.size() : (Newest + 1) % MostInGlobal;
      Entries.resize(std::max(Entries.size(), Newest + 1));
      Entries[Newest].Position = Position;
      Entries[Newest].Hull = {};
      Entries[Newest].Ranges.clear();
    }
    Entries[Newest].Ranges.push_back(Added);
    Entries[Newest].Hull.widen(Added);
    Hull.widen(Added);
  }

  std::vector<Entry> Entries;
  size_t Newest = 0;
  Range Hull;
};

struct ClusterState {
  struct Shadow {
    std::vector<Claim> Writers;
    std::vector<std::array<Claim, 4>> Readers;
  };

  unsigned BlocksLeft = 0;
  uint64_t FirstPosition = 0;
  std::optional<Completions> Known;
  std::vector<Shadow> Blocks; ///< By rank. Each grows as far as it is claimed.
  GlobalClaims Sources, Targets;
};

class Hazards final : public exec::Observer {
public:
  Hazards(exec::Grid &Launch, Ordering &Order) : Launch(Launch), Order(Order) {}

  bool heeds(const abi::EventSite &Site) const override {
    return (Launch.Code->Flags & abi::HasAsync) && exec::isAccess(Site);
  }

  void onBlockStart(exec::BlockRunner &Started) override {
    if (!(Launch.Code->Flags & abi::HasAsync))
      return;
    const unsigned Size = Started.cluster().size();
    if (ClusterState &Cluster = clusterOf(Started); Cluster.BlocksLeft == 0) {
      Cluster.BlocksLeft = Size;
      Cluster.FirstPosition = NextPosition;
      Cluster.Known.emplace(Order, Size);
      Cluster.Blocks.resize(Size);
      Cluster.Sources = Cluster.Targets = {};
    }
  }

  void onBlockEnd(exec::BlockRunner &Ended) override {
    if (Launch.Code->Flags & abi::HasAsync)
      --clusterOf(Ended).BlocksLeft;
  }

  void onAsync(const AsyncEvent &Raised) override {
    LastNumber = Raised.Number;
    Issuing = Raised.What == AsyncEvent::Starts ? Raised.Site : nullptr;
    Completions &Known = *clusterOf(Raised.Block).Known;
    Known.note(Raised);
    if (Raised.What == AsyncEvent::UsesSums)
      if (const std::optional<Operation> Product = Known.findUnfinished(Raised))
        reportSums(Raised, *Product);
  }

  void onAccess(const Event &Access, std::span<const exec::Run> Runs) override {
    ClusterState &Cluster = clusterOf(Access.Block);
    Visit Now{Access, Cluster, Issuing && &Access.Site != Issuing->Events[abi::Ordering]};
    for (const exec::Run &Each : Runs) {
      const bool IsShared = Each.Region->Space == exec::AddressSpace::Shared;
      const Range Hull{Each.address(), Each.address() + Each.bytes()};
      if (!IsShared && !Now.IsAsync && !Hull.meets(Cluster.Targets.Hull) &&
          !(writes(Access.Site) && Hull.meets(Cluster.Sources.Hull)))
        continue;
      Now.Region = Each.Region;
      for (unsigned Index = 0; Index < Each.LaneCount; ++Index) {
        const exec::Run Own = Each.ofLane(Index);
        const Range Reached{Own.address(), Own.address() + Own.Size, Own.FirstLane};
        Now.Cleared = 0;
        IsShared ? visitShared(Now, Reached) : visitGlobal(Now, Reached);
      }
    }
  }

private:
  struct Visit {
    const Event &Access;
    ClusterState &Cluster;
    bool IsAsync;
    const exec::KernelRegion *Region = nullptr;
    uint64_t Position = 0; ///< Once it has claimed anything.
    Claim Cleared = 0;     ///< The last that the lane has been judged against.
    uint64_t Settled = 0;  ///< The position of the last operation that is over for all lanes.
  };

  ClusterState &clusterOf(const exec::BlockRunner &Block) {
    return Clusters[Block.cluster().number()];
  }

  Claim claimOf(Visit &Now, unsigned Lane) {
    if (!Now.Position) {
      const Stamp Present = Order.stamp(Now.Access, 0);
      const Operation Added{LastNumber,    &Now.Access.Site,        Now.IsAsync ? Issuing : nullptr,
                            Present.Block, Now.Access.Block.rank(), Now.Access.Warp,
                            Present.When};
      // A tile's rows come one by one.
      const Operation *Last = find(Now.Cluster, (NextPosition - 1) * abi::WarpSize);
      if (!Now.IsAsync || !Last || !Last->Async || Last->Number != Added.Number ||
          Last->Site->Kind != Added.Site->Kind) {
        Operations.resize(std::min<uint64_t>(NextPosition + 1, MostOperations));
        Operations[NextPosition++ % MostOperations] = Added;
      }
      Now.Position = NextPosition - 1;
    }
    return Now.Position * abi::WarpSize + Lane;
  }

  const Operation *find(const ClusterState &Cluster, Claim Made) const {
    const uint64_t Position = Made / abi::WarpSize;
    return Position >= Cluster.FirstPosition && NextPosition - Position < MostOperations
               ? &Operations[Position % MostOperations]
               : nullptr;
  }

  void visitShared(Visit &Now, const Range &Reached) {
    const exec::ClusterRunner &Runner = Now.Access.Block.cluster();
    auto &[Writers, Readers] = Now.Cluster.Blocks[Runner.rankOf(Reached.Begin)];
    const uint64_t First = Runner.offsetOf(Reached.Begin), Base = Reached.Begin - First;
    const uint64_t Last = Reached.End - 1 - Base;
    const bool Writes = writes(Now.Access.Site);
    if (Writes && Writers.size() <= Last / WordSize)
      Writers.resize(Last / WordSize + 1);
    if (!Writes && Now.IsAsync && Readers.size() <= Last / ChunkSize)
      Readers.resize(Last / ChunkSize + 1);

    for (uint64_t Word = First / WordSize; Word <= Last / WordSize && Word < Writers.size();
         ++Word) {
      if (!isSettled(Now, Writers[Word]) &&
          !judge(Now, Writers[Word], Reached.Lane, std::max(Reached.Begin, Base + Word * WordSize)))
        Writers[Word] = 0;
      if (Writes)
        Writers[Word] = claimOf(Now, Reached.Lane);
    }
    if (!Writes && !Now.IsAsync)
      return;
    for (uint64_t Chunk = First / ChunkSize; Chunk <= Last / ChunkSize && Chunk < Readers.size();
         ++Chunk) {
      if (!Writes) {
        Readers[Chunk][Now.Access.Warp / exec::WarpGroup::Size % Readers[Chunk].size()] =
            claimOf(Now, Reached.Lane);
        continue;
      }
      for (Claim Reader : std::exchange(Readers[Chunk], {}))
        judge(Now, Reader, Reached.Lane, std::max(Reached.Begin, Base + Chunk * ChunkSize));
    }
  }

  void visitGlobal(Visit &Now, const Range &Reached) {
    const bool Writes = writes(Now.Access.Site);
    GlobalClaims &Sources = Now.Cluster.Sources, &Targets = Now.Cluster.Targets;
    for (const GlobalClaims *Claims : {&Targets, &Sources})
      if ((Writes || Claims == &Targets) && Claims->Hull.meets(Reached))
        for (const GlobalClaims::Entry &Each : Claims->Entries)
          if (Each.Hull.meets(Reached))
            for (const Range &Owned : Each.Ranges)
              if (Owned.meets(Reached))
                judge(Now, Each.Position * abi::WarpSize + Owned.Lane, Reached.Lane,
                      std::max(Owned.Begin, Reached.Begin));
    if (Now.IsAsync)
      (Writes ? Targets : Sources).add(claimOf(Now, 0) / abi::WarpSize, Reached);
  }

  static bool isSettled(const Visit &Now, Claim Made) {
    return Made == Now.Cleared || Made / abi::WarpSize == Now.Settled;
  }

  /// A tensor core works in order, and so do the loads and stores of one warp. Freeing
  /// columns does not spoil a load whose registers are still to come.
  bool needsNoWait(const Operation &Earlier, const Visit &Now) const {
    const abi::AsyncForm Old = Earlier.Async->Form;
    if (!Now.IsAsync)
      return Old.accessesColumns();
    return (Old.isForTensorCore() && Issuing->Form.isForTensorCore()) ||
           (Old.accessesColumns() && Issuing->Form.accessesColumns() &&
            Earlier.Warp == Now.Access.Warp);
  }

  /// Returns whether later accesses must still be judged against the claim.
  bool judge(Visit &Now, Claim Made, unsigned Lane, uint64_t Address) {
    const Operation *Earlier = Made == Now.Cleared ? nullptr : find(Now.Cluster, Made);
    if (!Earlier || (Now.IsAsync && Earlier->Number == LastNumber && Earlier->Async))
      return true;
    Now.Cleared = Made;
    const Owner Old{*Earlier, static_cast<unsigned>(Made % abi::WarpSize), writes(*Earlier->Site)};
    const Accessor New{Now.Access, Lane};
    if (!Earlier->Async) {
      if (!Now.IsAsync || writes(Now.Access.Site) ||
          Now.Access.Block.cluster().isInTensorMemory(Address))
        return true;
      // NVIDIA's own programs have only the block's barrier before `tcgen05`.
      const bool NeedsFence = !Issuing->Form.isForTensorCore() ||
                              !Order.precedesBarrier(Earlier->stampOf(Old.Lane), Now.Access.Block);
      if (NeedsFence && !Now.Cluster.Known->isFenced(Old, New) &&
          Order.precedes(Earlier->stampOf(Old.Lane), Now.Access, Lane))
        reportUnfenced(Now, Old, Lane, Address);
      return false;
    }
    if (needsNoWait(*Earlier, Now) || Now.Cluster.Known->isAllOver(*Earlier, Now.Access)) {
      Now.Settled = Made / abi::WarpSize;
      return true;
    }
    const bool AreUpdates =
        Earlier->Site->Kind == abi::Event::Update && Now.Access.Site.Kind == abi::Event::Update;
    if (!AreUpdates && !Now.Cluster.Known->isOver(Old, New))
      reportOwned(Now, Old, Lane, Address);
    return true;
  }

  std::vector<report::Note> noteOwner(const Owner &Old, const std::string &Deed) const {
    const Stamp By = Old.Of.stampOf(Old.Lane);
    std::vector<report::Note> Notes = exec::noteCallers(Old.Of.Site->InlinedAt);
    Notes.insert(Notes.begin(), {exec::placeOf(*Old.Of.Site),
                                 exec::describeThread(Launch.Work, By.Block, By.Thread) + Deed});
    return Notes;
  }

  void submit(const Visit &Now, unsigned Lane, uint64_t Address, const std::string &Fault,
              std::vector<report::Note> Notes, const std::vector<report::Note> &Advice) const {
    const abi::EventSite &Site = Now.Access.Site;
    const std::string Action = exec::describeAccess(Site);
    Notes.insert(Notes.end(), Advice.begin(), Advice.end());
    exec::reportEvent(Now.Access, Lane,
                      {report::Kind::Race,
                       Action + (Now.IsAsync ? " by " + nameOf(*Issuing) : "") + " " +
                           exec::locate(Now.Access.Block, *Now.Region, Address, Site.Size).Text +
                           ", " + Fault + ",",
                       Now.IsAsync ? "issued" : Action, std::move(Notes), false});
  }

  void reportOwned(const Visit &Now, const Owner &Old, unsigned Lane, uint64_t Address) const {
    if (!exec::countIfRepeat(report::Kind::Race, Now.Access.Site))
      submit(Now, Lane, Address,
             "which " + nameOf(*Old.Of.Async) + " may still be " +
                 (Old.Writes ? "writing" : "reading"),
             noteOwner(Old, " issues that here"),
             Now.Cluster.Known->explain(Old, {Now.Access, Lane}));
  }

  void reportUnfenced(const Visit &Now, const Owner &Old, unsigned Lane, uint64_t Address) const {
    if (!exec::countIfRepeat(report::Kind::Race, Now.Access.Site))
      submit(Now, Lane, Address, "with no proxy fence since it was written",
             noteOwner(Old, " writes it here"),
             {{{},
               "a barrier orders only ordinary accesses; the writers need 'fence.proxy.async' "
               "before it"}});
  }

  void reportSums(const AsyncEvent &Use, const Operation &Product) {
    const abi::Site &Place = *Use.Site->Place;
    abi::EventSite Site{};
    Site.File = Place.File;
    Site.Line = Place.Line;
    Site.Column = Place.Column;
    Site.InlinedAt = Place.InlinedAt;
    if (exec::countIfRepeat(report::Kind::Race, Site))
      return;
    const Owner Old{Product, static_cast<unsigned>(std::countr_zero(Use.Lanes)), true};
    std::vector<report::Note> Notes = noteOwner(Old, " issues that here");
    std::ranges::copy(clusterOf(Use.Block).Known->explainGroup(Old), std::back_inserter(Notes));
    exec::reportEvent({Use.Block, Site, Use.Warp, Use.Lanes, nullptr, nullptr}, Old.Lane,
                      {report::Kind::Race,
                       "use of an accumulator, which 'wgmma' may still be writing,", "used",
                       std::move(Notes), false});
  }

  exec::Grid &Launch;
  Ordering &Order;
  exec::PerRunner<ClusterState> Clusters;
  std::vector<Operation> Operations; ///< A ring of the latest.
  uint64_t NextPosition = 1, LastNumber = 0;
  const abi::AsyncSite *Issuing = nullptr;
};

} // namespace

std::unique_ptr<exec::Observer> watchHazards(exec::Grid &Launch, Ordering &Order) {
  return std::make_unique<Hazards>(Launch, Order);
}

} // namespace waste::check
