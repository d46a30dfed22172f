#include "devrt/engine/exec/Events.h"

#include "devrt/base/cpu/Cpu.h"
#include "devrt/engine/exec/KernelReports.h"
#include "devrt/engine/exec/Lanes.h"
#include "devrt/engine/exec/WarpLayout.h"
#include "devrt/memory/Describe.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace waste::exec {
namespace {

/// For each lane, whether it follows on from the one before, and whether it repeats it.
struct Neighbours {
  uint32_t Follow, Repeat;
};

WASTE_VECTORIZED Neighbours compareNeighbours(const uint64_t *Addresses, uint64_t Size) {
  Neighbours Result{};
  for (uint32_t Lane = 1; Lane < abi::WarpSize; ++Lane) {
    uint64_t Step = Addresses[Lane] - Addresses[Lane - 1];
    Result.Follow |= uint32_t{Step == Size} << Lane;
    Result.Repeat |= uint32_t{Step == 0} << Lane;
  }
  return Result;
}

WASTE_VECTORIZED uint32_t lanesWithin(const uint64_t *Addresses, uint64_t Begin, uint64_t Size) {
  uint32_t Lanes = 0;
  for (uint32_t Lane = 0; Lane < abi::WarpSize; ++Lane)
    Lanes |= uint32_t{Addresses[Lane] - Begin < Size} << Lane;
  return Lanes;
}

/// An index that is far out can land in another allocation, where the bounds check has to let it
/// pass: `a + (b - a)` does the same on purpose.
void checkBase(const Event &Raised, unsigned Lane, const KernelRegion &Reached, uint64_t Base) {
  if ((runOptions().Checks & CheckAll) != CheckAll || Base - Reached.Begin <= Reached.Size ||
      !memory::findRegion(Base))
    return;
  bool Reads = Raised.Site.Kind == abi::Event::Read;
  reportEvent(Raised, Lane,
              {report::Kind::OutOfBounds,
               "access " + memory::describePlace(Raised.First[Lane]) +
                   ", through a pointer into another allocation",
               Reads ? "read" : "write",
               {{{}, "the kernel's argument points " + memory::describePlace(Base)}},
               false});
}

} // namespace

Events::SiteState &Events::stateOf(const abi::EventSite &Site) {
  if (Site.Index >= Sites.size())
    Sites.resize(Site.Index + 1);
  SiteState &State = Sites[Site.Index];
  if (!std::exchange(State.IsKnown, true))
    for (auto &Each : Observers)
      if (Each->heeds(Site))
        State.Heeding.push_back(Each.get());
  return State;
}

bool Events::overlooks(const abi::EventSite &Site, uint32_t Lanes,
                       const uint64_t *Addresses) const {
  if (Site.Index >= Sites.size() || Sites[Site.Index].Quiet.Size == 0)
    return false;
  const Overlooked &Quiet = Sites[Site.Index].Quiet;
  return !(Lanes & ~lanesWithin(Addresses, Quiet.Begin, Quiet.Size));
}

/// The answer takes time in proportion to the region, so ever more events must pass in between.
void Events::offerToOverlook(const Event &Raised, const KernelRegion &Region) {
  constexpr uint64_t BytesPerEvent = 1 << 14;
  bool IsShared = Region.Space == AddressSpace::Shared;
  if (!(Raised.Site.Traits & (IsShared ? abi::AloneInShared : abi::AloneInGlobal)))
    return;
  Overlooked &Own = Sites[Raised.Site.Index].Quiet;
  if (++Own.Seen == 1 && IsShared)
    QuietInShared.push_back(Raised.Site.Index);
  if (std::has_single_bit(Own.Seen) && Own.Seen >= Region.Size / BytesPerEvent &&
      std::ranges::all_of(Sites[Raised.Site.Index].Heeding,
                          [&](Observer *Each) { return Each->overlooks(Raised, Region); }))
    Own = {Region.Begin, Region.Size, Own.Seen};
}

void Events::startBlock(BlockRunner &Block) {
  for (uint32_t Site : QuietInShared)
    Sites[Site].Quiet = {};
  QuietInShared.clear();
  for (auto &Each : Observers)
    Each->onBlockStart(Block);
}

void Events::pause() {
  for (auto &Each : Observers)
    Each->onPause();
}

void Events::raise(const Event &Raised, uint64_t Base) {
  if (isAccess(Raised.Site)) {
    raiseAccess(Raised, Base);
    return;
  }
  for (Observer *Each : stateOf(Raised.Site).Heeding)
    Raised.Site.Kind == abi::Event::Branch ? Each->onBranch(Raised) : Each->onOrder(Raised);
}

const KernelRegion *Events::regionOf(const Event &Raised, unsigned Lane, uint64_t Base) {
  KernelRegion &Last = Sites[Raised.Site.Index].LastRegion;
  if (!Last.holds(Raised.First[Lane], 1)) {
    std::optional<KernelRegion> Found = findKernelRegion(Raised.Block, Raised.First[Lane]);
    if (!Found)
      return nullptr;
    Last = *Found;
    if (Base && Last.Space == AddressSpace::Global)
      checkBase(Raised, Lane, Last, Base);
  }
  if (Last.Space != AddressSpace::Global && Last.Space != AddressSpace::Shared)
    return nullptr;
  return &(Regions[Lane] = Last);
}

void Events::raiseAccess(const Event &Raised, uint64_t Base) {
  const abi::EventSite &Site = Raised.Site;
  const SiteState &State = stateOf(Site);
  Neighbours Like{};
  if (Site.Size && !std::has_single_bit(Raised.Lanes))
    Like = compareNeighbours(Raised.First, Site.Size);
  if (Site.Kind != abi::Event::Read)
    Like.Repeat = 0;

  Run Runs[abi::WarpSize];
  size_t RunCount = 0;
  const KernelRegion *Region = nullptr;
  for (uint64_t Left = Raised.Lanes; Left;) {
    unsigned Lane = std::countr_zero(Left);
    uint64_t Address = Raised.First[Lane], Size = Site.Size ? Site.Size : Raised.Second[Lane];
    bool Repeats = (Left & Like.Repeat) >> Lane & 2;
    unsigned Count =
        1 + std::countr_one((Left & (Repeats ? Like.Repeat : Like.Follow)) >> Lane >> 1);
    if (!Region || !Region->holds(Address, 1))
      Region = regionOf(Raised, Lane, Base);
    if (Region && !Repeats && !Region->holds(Address, Count * Size))
      Count = 1;
    if (Region && Size && Size <= UINT32_MAX && Region->holds(Address, Size))
      Runs[RunCount++] = {Region,
                          Address - Region->Begin,
                          static_cast<uint32_t>(Size),
                          static_cast<uint8_t>(Lane),
                          static_cast<uint8_t>(Count),
                          Repeats};
    Left &= UINT64_MAX << (Lane + (Region ? Count : 1));
  }
  for (Observer *Each : State.Heeding)
    Each->onAccess(Raised, {Runs, RunCount});
  if (RunCount)
    offerToOverlook(Raised, *Runs[0].Region);
}

extern "C" void __wasteWarpEvent(const abi::EventSite *Site, const abi::Warp *Warp, uint32_t Lanes,
                                 const uint64_t *First, const uint64_t *Second, uint64_t Base) {
  BlockRunner &Self = *BlockRunner::running();
  if (Events &Observed = *Self.grid().Observed; !Observed.overlooks(*Site, Lanes, First))
    Observed.raise({Self, *Site, Warp->Index, Lanes, First, Second}, Base);
}

extern "C" void __wasteThreadEvent(const abi::EventSite *Site, uint64_t First, uint64_t Second,
                                   uint64_t Base) {
  BlockRunner &Self = *BlockRunner::running();
  auto Thread = static_cast<uint32_t>(numberOf(Self.block().ThreadIdx, Self.block().BlockDim));
  uint32_t Lane = Thread % abi::WarpSize;
  uint64_t Firsts[abi::WarpSize], Seconds[abi::WarpSize];
  Firsts[Lane] = First;
  Seconds[Lane] = Second;
  Self.grid().Observed->raise(
      {Self, *Site, Thread / abi::WarpSize, 1U << Lane, Firsts, Seconds, /*IsScalar=*/true}, Base);
}

} // namespace waste::exec
