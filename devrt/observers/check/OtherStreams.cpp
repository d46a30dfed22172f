// Finds a kernel's accesses that conflict with those of an operation on another stream.
#include "devrt/engine/exec/KernelReports.h"
#include "devrt/memory/Memory.h"
#include "devrt/observers/check/Checks.h"
#include "devrt/observers/check/Ledger.h"

namespace waste::check {
namespace {

class OtherStreams final : public exec::Observer {
public:
  bool heeds(const abi::EventSite &Site) const override {
    return exec::isAccess(Site) || Site.Kind == abi::Event::Fence;
  }

  void onAccess(const exec::Event &Access, std::span<const exec::Run> Runs) override {
    const abi::EventSite &Site = Access.Site;
    Use How = Site.Kind == abi::Event::Read ? Use::Read : Use::Write;
    if (Site.Order != abi::Strength::Plain)
      How = Use::Signal;
    for (const exec::Run &Each : Runs) {
      if (overlooks(Access, *Each.Region))
        continue;
      if (Each.Region->Space == exec::AddressSpace::Global &&
          !memory::isDeviceAddress(Each.Region->Begin))
        tellHost(Site, Each);
      forEachPage(Each.address(), Each.bytes(), [&](uint64_t Address, uint32_t Size) {
        LedgerPage &Page = Book.pageOf(Address);
        Page.enter(Now);
        for (const Touch *Other : Page.concurrent())
          if (std::optional<uint64_t> Both = Other->Bytes.find(Address, Size))
            judge(Access, Each, How, *Other, *Both);
        Page.record(How, Address, Size, &Site);
      });
    }
  }

  bool overlooks(const exec::Event &, const exec::KernelRegion &Region) override {
    return Region.Space == exec::AddressSpace::Shared ||
           (!HasRivals && memory::isDeviceAddress(Region.Begin));
  }

private:
  void tellHost(const abi::EventSite &Site, const exec::Run &Each) {
    Now->noteHostMemory(Each.address(), Each.bytes(), Site.Kind != abi::Event::Read, Site);
    bool IsCounting =
        Site.Kind == abi::Event::Update && !(Site.Traits & (abi::Polls | abi::Releases));
    if (Site.Order != abi::Strength::Plain && (!IsCounting || HasFenced))
      Now->noteSignalToHost();
  }

  void onOrder(const exec::Event &) override { HasFenced = true; }

  void judge(const exec::Event &Access, const exec::Run &Each, Use How, const Touch &Other,
             uint64_t Address) {
    // Once a kernel has looked at another step's flag, they may have an order of their own.
    bool Listens = (Access.Site.Traits & abi::Polls) && Other.How != Use::Read;
    bool IsPartner = std::ranges::find(Partners, Other.By) != Partners.end();
    if (Listens && !IsPartner)
      Partners.push_back(Other.By);
    if (Listens || IsPartner || !conflict(How, Other.How) ||
        (Access.Site.Kind == abi::Event::Read && Other.How == Use::Read) ||
        exec::countIfRepeat(report::Kind::MissingSync, Access.Site))
      return;
    std::string Verb = exec::describeAccess(Access.Site);
    exec::Whereabouts Where = exec::locate(Access.Block, *Each.Region, Address, Each.Size);
    std::vector<report::Note> Notes = explainConflict(Other, *Now);
    Notes.insert(Notes.end(), Where.Notes.begin(), Where.Notes.end());
    exec::reportEvent(Access, Each.laneAt(Address - Each.Region->Begin),
                      {report::Kind::MissingSync,
                       Verb + " " + Where.Text + " that does not wait for " + Other.By->Name + ",",
                       Verb, std::move(Notes), false});
  }

  Ledger &Book = ledger();
  const std::shared_ptr<const Step> Now = Step::running();
  std::vector<std::shared_ptr<const Step>> Partners;
  const bool HasRivals = Step::MayBeUnordered;
  bool HasFenced = false;
};

} // namespace

std::unique_ptr<exec::Observer> watchOtherStreams() { return std::make_unique<OtherStreams>(); }

} // namespace waste::check
