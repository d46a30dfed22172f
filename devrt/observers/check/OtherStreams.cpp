// Finds a kernel's accesses that conflict with those of an operation on another stream,
// or of a kernel that it was launched to overlap. A block has waited for such kernels once any of
// its threads has, or has looked at a flag or met other blocks.
//
// The ledger has one lock for all workers. So a block's accesses are gathered, those of one site
// into one range where they follow on from each other, and entered together.
#include "devrt/engine/exec/KernelReports.h"
#include "devrt/memory/Memory.h"
#include "devrt/observers/check/Checks.h"
#include "devrt/observers/check/Ledger.h"

namespace waste::check {
namespace {

struct Launched {
  const std::shared_ptr<const Step> Now = Step::running();
  const bool HasRivals = Step::MayBeUnordered;
  std::atomic<bool> HasFenced = false, HasWaited = false;
  std::vector<std::shared_ptr<const Step>> Partners; ///< Under the ledger's lock.
};

class OtherStreams final : public exec::Observer {
public:
  explicit OtherStreams(Launched &Whole) : Whole(Whole) {}
  ~OtherStreams() override { enterAll(); }

  bool heeds(const abi::EventSite &Site) const override {
    return exec::isAccess(Site) || Site.Kind == abi::Event::Fence ||
           Site.Kind == abi::Event::LaunchDependents || Site.Kind == abi::Event::AwaitDependency ||
           Site.Kind == abi::Event::ClusterBarrier || Site.Kind == abi::Event::GridBarrier;
  }

  bool ignores(const exec::Event &, const exec::KernelRegion &Region) override {
    return Region.Space != exec::AddressSpace::Global ||
           (!Whole.HasRivals && memory::isDeviceAddress(Region.Begin));
  }

  void onAccess(const exec::Event &Access, std::span<const exec::Run> Runs) override {
    const abi::EventSite &Site = Access.Site;
    for (const exec::Run &Lanes : Runs)
      if (!ignores(Access, *Lanes.Region))
        Lanes.forEachRange([&](const exec::Run &Each) {
          if (!memory::isDeviceAddress(Each.Region->Begin))
            tellHost(Site, Each);
          gather(Access, Each);
        });
    constexpr size_t MostGathered = 1024;
    if (maySignal(Site) || Gathered.size() > MostGathered)
      enterAll();
  }

  /// A kernel on another stream must find the flag in the ledger by the time that it sees it.
  void onPublish(const exec::Event &Update) override {
    if (!Whole.HasRivals || !(Whole.HasFenced || (Update.Site.Traits & abi::Releases)))
      return;
    enterAll();
    const std::scoped_lock Guard(Book.Lock);
    for (unsigned Lane = 0; Lane < abi::WarpSize; ++Lane)
      if ((Update.Lanes >> Lane & 1) && memory::findRegion(Update.First[Lane])) {
        LedgerPage &Page = Book.pageOf(Update.First[Lane]);
        Page.enter(Whole.Now);
        Page.record(Use::Signal, Update.First[Lane], 1, &Update.Site);
      }
  }

  void onOrder(const exec::Event &Raised) override {
    BlockState &Own = Blocks[Raised.Block];
    Step::Overlap &Early = Whole.Now->Early;
    if (Raised.Site.Kind == abi::Event::Fence) {
      Whole.HasFenced = true;
    } else if (Raised.Site.Kind == abi::Event::LaunchDependents) {
      Early.LaunchesDependents = Own.HasSignalled = true;
    } else if (Raised.Site.Kind == abi::Event::AwaitDependency) {
      Own.IsEarly = false;
      Whole.HasWaited = true;
      if (!Own.HasSignalled)
        Early.WaitsFirst = true;
    } else if (Whole.HasWaited) {
      Own.IsEarly = false;
    }
  }

  void onBlockStart(exec::BlockRunner &Started) override {
    Blocks[Started] = {.IsEarly = !Whole.Now->Early.Unfinished.empty()};
  }
  void onBlockEnd(exec::BlockRunner &) override { enterAll(); }
  void onPause() override { enterAll(); }

private:
  /// Consecutive threads, with Size bytes each unless they all have the same.
  struct Range {
    const exec::Grid *Launch;
    const abi::EventSite *Site;
    uint64_t Block, Address, Bytes;
    uint32_t Thread, Size;
    bool IsEarly;
  };

  struct BlockState {
    bool IsEarly = false, HasSignalled = false;
  };

  bool maySignal(const abi::EventSite &Site) const {
    const bool IsCounting =
        Site.Kind == abi::Event::Update && !(Site.Traits & (abi::Polls | abi::Releases));
    return Site.Order != abi::Strength::Plain && (!IsCounting || Whole.HasFenced);
  }

  void tellHost(const abi::EventSite &Site, const exec::Run &Each) {
    Whole.Now->noteHostMemory(Each.address(), Each.bytes(), Site.Kind != abi::Event::Read, Site);
    if (!maySignal(Site))
      return;
    std::shared_ptr<const Step> Outer = std::exchange(Step::running(), Whole.Now);
    Whole.Now->noteSignalToHost();
    Step::running() = std::move(Outer);
  }

  void gather(const exec::Event &Access, const exec::Run &Each) {
    bool &IsEarly = Blocks[Access.Block].IsEarly;
    IsEarly &= !(Access.Site.Traits & abi::Polls);
    const Range New{&Access.Block.grid(),
                    &Access.Site,
                    Access.Block.blockNumber(),
                    Each.address(),
                    Each.bytes(),
                    Access.threadOf(Each.FirstLane),
                    Each.Size,
                    IsEarly};
    size_t &Last = LastOfSite[Access.Site.Index % LastOfSite.size()];
    if (Last < Gathered.size())
      if (Range &Old = Gathered[Last]; Old.Site == New.Site && Old.Block == New.Block &&
                                       Old.Size == New.Size && Old.IsEarly == New.IsEarly &&
                                       Old.Address + Old.Bytes == New.Address &&
                                       Old.Bytes == uint64_t{New.Thread - Old.Thread} * Old.Size) {
        Old.Bytes += New.Bytes;
        return;
      }
    Last = Gathered.size();
    Gathered.push_back(New);
  }

  void enterAll() {
    if (Gathered.empty())
      return;
    const std::scoped_lock Guard(Book.Lock);
    for (const Range &Each : Gathered)
      if (!memory::isHeapAddress(Each.Address) || memory::findRegion(Each.Address))
        enter(Each);
    Gathered.clear();
  }

  void enter(const Range &Each) {
    const abi::EventSite &Site = *Each.Site;
    Use How = Site.Kind == abi::Event::Read ? Use::Read : Use::Write;
    if (Site.Order != abi::Strength::Plain)
      How = Use::Signal;
    forEachPage(Each.Address, Each.Bytes, [&](uint64_t Address, uint32_t Size) {
      LedgerPage &Page = Book.pageOf(Address);
      Page.enter(Whole.Now);
      const auto Compare = [&](const Touch &Other) {
        if (std::optional<uint64_t> Both = Other.Bytes.find(Address, Size))
          judge(Each, How, Other, *Both);
      };
      for (const Touch *Other : Page.concurrent())
        Compare(*Other);
      if (Each.IsEarly)
        for (const Touch &Other : Page.touches())
          if (std::ranges::any_of(Whole.Now->Early.Unfinished, [&](const auto &Overlapped) {
                return Overlapped.lock() == Other.By;
              }))
            Compare(Other);
      Page.record(How, Address, Size, &Site);
    });
  }

  void judge(const Range &Each, Use How, const Touch &Other, uint64_t Address) {
    const abi::EventSite &Site = *Each.Site;
    // Once a kernel has looked at another step's flag, they may have an order of their own.
    const bool Listens = (Site.Traits & abi::Polls) && Other.How != Use::Read;
    const bool IsPartner = std::ranges::find(Whole.Partners, Other.By) != Whole.Partners.end();
    if (Listens && !IsPartner)
      Whole.Partners.push_back(Other.By);
    if (Listens || IsPartner || !conflict(How, Other.How) ||
        (Site.Kind == abi::Event::Read && Other.How == Use::Read) ||
        exec::countIfRepeat(*Each.Launch, Each.Block, report::Kind::MissingSync, Site.File,
                            Site.Line))
      return;
    const std::string Verb = exec::describeAccess(Site);
    const exec::Whereabouts Where = exec::locateGlobal(Address);
    std::vector<report::Note> Notes = explainConflict(Other, *Whole.Now);
    Notes.insert(Notes.end(), Where.Notes.begin(), Where.Notes.end());
    exec::reportThread(*Each.Launch, Each.Block, Each.Thread + (Address - Each.Address) / Each.Size,
                       Site,
                       {report::Kind::MissingSync,
                        Verb + " " + Where.Text + " that does not wait for " + Other.By->Name + ",",
                        Verb, std::move(Notes), false});
  }

  Launched &Whole;
  Ledger &Book = ledger();
  exec::PerRunner<BlockState> Blocks;
  std::vector<Range> Gathered;
  std::array<size_t, 16> LastOfSite{};
};

} // namespace

Check watchOtherStreams() {
  return [Whole = std::make_shared<Launched>()] { return std::make_unique<OtherStreams>(*Whole); };
}

} // namespace waste::check
