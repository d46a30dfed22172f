// Finds reads of global and shared memory that nothing has written.
//
// A read counts only if none of its bytes was written, which lets the padding of a struct pass.
#include "devrt/engine/exec/ClusterRunner.h"
#include "devrt/engine/exec/KernelReports.h"
#include "devrt/observers/check/Checks.h"
#include "devrt/observers/check/Ledger.h"

namespace waste::check {
namespace {

class Initialization final : public exec::Observer {
public:
  bool heeds(const abi::EventSite &Site) const override { return exec::isAccess(Site); }

  void onBlockStart(exec::BlockRunner &Block) override {
    forEachPage(reinterpret_cast<uint64_t>(Block.block().Shared), Block.cluster().sharedStride(),
                [&](uint64_t Address, uint32_t) {
                  if (std::unique_ptr<ByteSet> &Written = SharedPages[Address])
                    *Written = {};
                });
  }

  void onAccess(const exec::Event &Access, std::span<const exec::Run> Runs) override {
    const abi::EventSite &Site = Access.Site;
    bool Reads = Site.Kind != abi::Event::Write && !(Site.Traits & abi::MayDiscard);
    std::unique_lock Guard(Book.Lock, std::defer_lock);
    if (std::ranges::any_of(Runs, [](const exec::Run &Each) {
          return Each.Region->Space != exec::AddressSpace::Shared;
        }))
      Guard.lock();
    if (areInWrittenRegion(Runs))
      return;
    for (const exec::Run &Lanes : Runs)
      Lanes.forEachRange([&](const exec::Run &Each) {
        forEachPage(Each.address(), Each.bytes(), [&](uint64_t Address, uint32_t Size) {
          ByteSet &Written = writtenBytes(*Each.Region, Address);
          if (Reads && !Written.hasAll(Address, Size)) [[unlikely]]
            checkLanes(Access, Each, Address, Size);
          if (Site.Kind != abi::Event::Read)
            Written.add(Address, Size);
        });
      });
  }

  bool overlooks(const exec::Event &, const exec::KernelRegion &Region) override {
    const std::scoped_lock Guard(Book.Lock);
    return isWritten(Region);
  }

private:
  bool isWritten(const exec::KernelRegion &Region) {
    bool IsWritten = true;
    forEachPage(Region.Begin, Region.Size, [&](uint64_t Address, uint32_t Size) {
      IsWritten = IsWritten && writtenBytes(Region, Address).hasAll(Address, Size);
    });
    return IsWritten;
  }

  /// For scattered lanes, one look at a small array is quicker than one for each lane.
  bool areInWrittenRegion(std::span<const exec::Run> Runs) {
    constexpr uint64_t BytesPerRun = 512;
    return Runs.size() > 2 && Runs[0].Region->Size <= Runs.size() * BytesPerRun &&
           std::ranges::all_of(Runs, [&](auto &Each) { return Each.Region == Runs[0].Region; }) &&
           isWritten(*Runs[0].Region);
  }

  ByteSet &writtenBytes(const exec::KernelRegion &Region, uint64_t Address) {
    if (Region.Space != exec::AddressSpace::Shared)
      return Book.pageOf(Address).Written;
    std::unique_ptr<ByteSet> &Written = SharedPages[Address];
    if (!Written)
      Written = std::make_unique<ByteSet>();
    return *Written;
  }

  /// Judges the lanes whose reads begin in one piece of a run.
  void checkLanes(const exec::Event &Access, const exec::Run &Each, uint64_t Piece, uint32_t Size) {
    for (uint64_t Address = Each.address(); Address < Piece + Size; Address += Each.Size) {
      bool IsWritten = Address < Piece;
      forEachPage(Address, Each.Size, [&](uint64_t Part, uint32_t Bytes) {
        IsWritten = IsWritten || writtenBytes(*Each.Region, Part).find(Part, Bytes);
      });
      if (!IsWritten && !exec::countIfRepeat(report::Kind::Uninitialized, Access.Site))
        report(Access, Each, Address);
    }
  }

  static void report(const exec::Event &Access, const exec::Run &Each, uint64_t Address) {
    exec::Whereabouts Where = exec::locate(Access.Block, *Each.Region, Address, Each.Size);
    Where.Notes.push_back(
        {{},
         Each.Region->Space == exec::AddressSpace::Shared
             ? "shared memory starts each block with whatever was there before"
             : "new memory holds whatever was there before; cudaMemset clears it"});
    std::string Verb = exec::describeAccess(Access.Site);
    exec::reportEvent(Access, Each.laneAt(Address - Each.Region->Begin),
                      {report::Kind::Uninitialized,
                       Verb + " of memory that nothing has written, " + Where.Text + ",", Verb,
                       std::move(Where.Notes), false});
  }

  Ledger &Book = ledger();
  PageTable<std::unique_ptr<ByteSet>> SharedPages;
};

} // namespace

std::unique_ptr<exec::Observer> watchInitialization() { return std::make_unique<Initialization>(); }

} // namespace waste::check
