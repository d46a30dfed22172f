#include "devrt/engine/exec/Events.h"

#include "devrt/base/cpu/Cpu.h"
#include "devrt/engine/exec/AsyncEvent.h"
#include "devrt/engine/exec/KernelReports.h"
#include "devrt/engine/exec/Lanes.h"
#include "devrt/engine/exec/WarpLayout.h"
#include "devrt/memory/Describe.h"

#include <algorithm>
#include <bit>
#include <cassert>
#include <cstring>
#include <utility>

namespace waste::exec {
namespace {

/// The lanes whose address is Stride beyond that of the lane before.
WASTE_VECTORIZED uint32_t lanesInStep(const uint64_t *Addresses, uint64_t Stride) {
  uint32_t Lanes = 0;
  for (uint32_t Lane = 1; Lane <= abi::WarpSize / 2; ++Lane)
    Lanes |= uint32_t{Addresses[Lane] - Addresses[Lane - 1] == Stride} << Lane;
  for (uint32_t Lane = abi::WarpSize / 2; Lane < abi::WarpSize; ++Lane)
    Lanes |= uint32_t{Addresses[Lane] - Addresses[Lane - 1] == Stride} << Lane;
  return Lanes;
}

WASTE_VECTORIZED uint32_t lanesWithin(const uint64_t *Addresses, uint64_t Begin, uint64_t Size) {
  uint32_t Lanes = 0;
  for (uint32_t Lane = 0; Lane < abi::WarpSize; ++Lane)
    Lanes |= uint32_t{Addresses[Lane] - Begin < Size} << Lane;
  return Lanes;
}

struct Steps {
  uint32_t Stride;
  uint32_t Lanes; ///< Those that continue the run of the lane before.
};

[[gnu::always_inline]] inline Steps findSteps(const Event &Raised, const Events::Hints &Known) {
  constexpr uint64_t LongestStride = 1 << 24;
  const abi::EventSite &Site = Raised.Site;
  const uint64_t *Addresses = Raised.First;
  const uint32_t Neighbours = Raised.Lanes & Raised.Lanes << 1;
  if (!Neighbours || Site.Size == 0)
    return {};
  const unsigned Second = std::countr_zero(Neighbours);
  const uint64_t Stride = Known.RowWidth ? Known.Stride : Addresses[Second] - Addresses[Second - 1];
  if (Stride == 0 ? Site.Kind == abi::Event::Write : Stride < Site.Size || Stride > LongestStride)
    return {Site.Size, Neighbours & lanesInStep(Addresses, Site.Size)};
  if (!Known.RowWidth)
    return {static_cast<uint32_t>(Stride), Neighbours & lanesInStep(Addresses, Stride)};
  uint32_t Lanes = Neighbours;
  for (unsigned Lane = Known.RowWidth; Lane < abi::WarpSize; Lane += Known.RowWidth)
    Lanes &= ~(uint32_t{Addresses[Lane] - Addresses[Lane - 1] != Stride} << Lane);
  return {static_cast<uint32_t>(Stride), Lanes};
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

bool mayBeWritten(const Event &Read, const KernelRegion &Region) {
  for (uint64_t Left = Read.Site.WrittenArguments; Left; Left &= Left - 1) {
    uint64_t Pointer = 0;
    std::memcpy(&Pointer, Read.Block.block().Params + sizeof Pointer * std::countr_zero(Left),
                sizeof Pointer);
    // A pointer into no allocation may have been moved out of this one on purpose.
    if (Pointer && (Pointer - Region.Begin <= Region.Size || !memory::findRegion(Pointer)))
      return true;
  }
  return false;
}

Events::Events(Observers Watching) : Watching(std::move(Watching)) {
  assert(this->Watching.size() <= MostObservers);
}

Events::~Events() {
  while (!Watching.empty())
    Watching.pop_back();
}

void Events::meetSite(const abi::EventSite &Site) {
  if (Site.Index >= Sites.size())
    Sites.resize(Site.Index + 4);
  SiteState &State = Sites[Site.Index];
  State.IsKnown = true;
  for (auto &Each : Watching)
    if (Each->heeds(Site))
      State.Heeding.add(Each.get());
}

inline Events::SiteState &Events::stateOf(const abi::EventSite &Site) {
  if (Site.Index >= Sites.size() || !Sites[Site.Index].IsKnown) [[unlikely]]
    meetSite(Site);
  return Sites[Site.Index];
}

void Events::forgetSites() {
  Sites.clear();
  QuietInShared.clear();
  Blocks = {};
}

void Events::enterRegion(SiteState &State, const Event &Raised, const KernelRegion &Region) {
  State.Region = Region;
  State.Interested.Count = 0;
  for (Observer *Each : State.Heeding.list())
    if (!Each->ignores(Raised, Region))
      State.Interested.add(Each);
  State.IsQuiet = State.Interested.Count == 0;
}

/// The answer takes time in proportion to the region, so ever more events must pass in between.
void Events::offerToOverlook(SiteState &State, const Event &Raised) {
  constexpr uint64_t BytesPerEvent = 1 << 14;
  const bool IsShared = State.Region.Space == AddressSpace::Shared;
  if (!(Raised.Site.Traits & (IsShared ? abi::AloneInShared : abi::AloneInGlobal)))
    return;
  if (++State.Seen == 1 && IsShared)
    QuietInShared.push_back(Raised.Site.Index);
  State.IsQuiet =
      std::has_single_bit(State.Seen) && State.Seen >= State.Region.Size / BytesPerEvent &&
      std::ranges::all_of(State.Interested.list(),
                          [&](Observer *Each) { return Each->overlooks(Raised, State.Region); });
}

void Events::keepQuiet(const SiteState &State, const Event &Raised, abi::Window &Quiet) {
  if (State.Region.Space == AddressSpace::Shared && State.Interested.Count && !Quiet.Limit)
    Blocks[Raised.Block].QuietInShared.push_back(&Quiet);
  Quiet = {State.Region.Begin, State.Region.Size, nullptr};
}

void Events::startBlock(BlockRunner &Block) {
  for (uint32_t Site : QuietInShared) {
    Sites[Site].IsQuiet = false;
    Sites[Site].Seen = 0;
  }
  QuietInShared.clear();
  BlockState &Own = Blocks[Block];
  for (abi::Window *Quiet : Own.QuietInShared)
    *Quiet = {};
  Own.QuietInShared.clear();
  Own.Meetings.startBlock(Block);
  for (auto &Each : Watching)
    Each->onBlockStart(Block);
}

void Events::endBlock(BlockRunner &Block) {
  for (auto &Each : Watching)
    Each->onBlockEnd(Block);
  Block.grid().Observed->Findings.releaseIfOld();
}

void Events::pause() {
  for (auto &Each : Watching)
    Each->onPause();
}

void Events::raise(const Event &Raised, uint64_t Base) {
  if (isAccess(Raised.Site))
    return raiseAnyAccess(Raised, Base, {});
  if (Raised.Site.Kind == abi::Event::Publish) {
    for (auto &Each : Watching)
      Each->onPublish(Raised);
    return;
  }
  const std::span Heeding = stateOf(Raised.Site).Heeding.list();
  for (Observer *Each : Heeding)
    Raised.Site.Kind == abi::Event::Branch ? Each->onBranch(Raised) : Each->onOrder(Raised);
  Attendance::of(Raised.Block).note(Raised, Heeding);
}

uint64_t Events::raiseAsync(AsyncEvent Raised) {
  Raised.Number = ++AsyncCount;
  Raised.Block.block().Attending->HaveJustMet &= ~(1U << Raised.Warp);
  for (auto &Each : Watching)
    Each->onAsync(Raised);
  return Raised.Number;
}

/// Most are one row, in the region where their site was before.
[[gnu::always_inline]] inline void Events::raiseAccess(const Event &Raised, uint64_t Base,
                                                       const Hints &Known) {
  const abi::EventSite &Site = Raised.Site;
  const unsigned Lane = Raised.firstLane();
  const uint32_t FromFirst = Raised.Lanes >> Lane;
  const bool IsRow =
      FromFirst == 1 || (Known.RowWidth == abi::WarpSize && Known.Stride == Site.Size &&
                         !(FromFirst & (FromFirst + 1)));
  if (!IsRow || Known.Quiet || Site.Size == 0 || Site.Index >= Sites.size())
    return raiseAnyAccess(Raised, Base, Known);
  const SiteState &State = Sites[Site.Index];
  const uint64_t Address = Raised.First[Lane];
  const auto Count = static_cast<uint8_t>(std::bit_width(FromFirst));
  if (State.Region.Space > AddressSpace::Shared ||
      !State.Region.holds(Address, uint64_t{Count} * Site.Size))
    return raiseAnyAccess(Raised, Base, Known);
  if (State.IsQuiet)
    return;
  const Run Row{&State.Region, Address - State.Region.Begin, Site.Size,
                Site.Size,     static_cast<uint8_t>(Lane),   Count};
  Raised.Block.block().Attending->HaveJustMet &= ~(1U << Raised.Warp);
  for (Observer *Each : State.Interested.list())
    Each->onAccess(Raised, {&Row, 1});
}

void Events::raiseAnyAccess(const Event &Raised, uint64_t Base, const Hints &Known) {
  const abi::EventSite &Site = Raised.Site;
  SiteState &State = stateOf(Site);
  if (State.IsQuiet && !Known.Quiet && !Raised.IsScalar &&
      !(Raised.Lanes & ~lanesWithin(Raised.First, State.Region.Begin, State.Region.Size)))
    return;

  const Steps Found = findSteps(Raised, Known);
  Run Runs[abi::WarpSize];
  size_t RunCount = 0;
  const KernelRegion *Region = &State.Region;
  for (uint64_t Left = Raised.Lanes; Left;) {
    const unsigned Lane = std::countr_zero(Left);
    const uint64_t Address = Raised.First[Lane], Size = Site.Size ? Site.Size : Raised.Second[Lane];
    unsigned Count = 1 + std::countr_one(Found.Lanes >> Lane >> 1);
    if (!Region->holds(Address, uint64_t{Found.Stride} * (Count - 1) + Size)) [[unlikely]] {
      if (!Region->holds(Address, 1))
        if (const std::optional<KernelRegion> Other = findKernelRegion(Raised.Block, Address)) {
          if (Base && Other->Space == AddressSpace::Global)
            checkBase(Raised, Lane, *Other, Base);
          if (RunCount == 0)
            enterRegion(State, Raised, *Other);
          else
            Region = &(Regions[Lane] = *Other);
        }
      if (!Region->holds(Address, uint64_t{Found.Stride} * (Count - 1) + Size))
        Count = Region->holds(Address, Size) ? 1 : 0;
    }
    if (Count && Size - 1 < UINT32_MAX && Region->Space <= AddressSpace::Shared)
      Runs[RunCount++] = {Region,
                          Address - Region->Begin,
                          static_cast<uint32_t>(Size),
                          Count == 1 ? static_cast<uint32_t>(Size) : Found.Stride,
                          static_cast<uint8_t>(Lane),
                          static_cast<uint8_t>(Count)};
    Left &= UINT64_MAX << (Lane + std::max(Count, 1U));
  }

  const bool IsInOneRegion = RunCount != 0 && Region == &State.Region;
  if (!IsInOneRegion || !State.IsQuiet) {
    Raised.Block.block().Attending->HaveJustMet &= ~(1U << Raised.Warp);
    for (Observer *Each : (IsInOneRegion ? State.Interested : State.Heeding).list())
      Each->onAccess(Raised, {Runs, RunCount});
    if (IsInOneRegion && (Site.Traits & (abi::AloneInShared | abi::AloneInGlobal)))
      offerToOverlook(State, Raised);
  }
  if (Known.Quiet && IsInOneRegion && State.IsQuiet)
    keepQuiet(State, Raised, *Known.Quiet);
}

void Observation::expect(unsigned WorkerCount) {
  while (Workers.size() < WorkerCount)
    Workers.emplace_back(std::make_unique<Events>(MakeObservers()), std::thread::id());
  for (auto &[Own, Thread] : Workers)
    Thread = {};
}

Events &Observation::ofThisThread() {
  const std::scoped_lock Guard(Lock);
  auto &[Own, Thread] = *std::ranges::find_if(Workers, [](const auto &Each) {
    return Each.second == std::this_thread::get_id() || Each.second == std::thread::id();
  });
  Thread = std::this_thread::get_id();
  return *Own;
}

void Observation::forgetSites() {
  for (auto &[Own, Thread] : Workers)
    Own->forgetSites();
}

extern "C" void __wasteAccessEvent(const abi::EventSite *Site, const abi::Warp *Warp,
                                   uint32_t Lanes, const uint64_t *First, const uint64_t *Second,
                                   uint64_t Base, int64_t Stride, uint32_t RowWidth,
                                   abi::Window *Quiet) {
  BlockRunner &Self = *BlockRunner::running();
  Self.Observed->raiseAccess({Self, *Site, Warp->Index, Lanes, First, Second}, Base,
                             {Stride, RowWidth, Quiet});
}

extern "C" void __wasteWarpEvent(const abi::EventSite *Site, const abi::Warp *Warp, uint32_t Lanes,
                                 const uint64_t *First, const uint64_t *Second, uint64_t Base) {
  BlockRunner &Self = *BlockRunner::running();
  Self.Observed->raise({Self, *Site, Warp->Index, Lanes, First, Second}, Base);
}

extern "C" void __wasteThreadEvent(const abi::EventSite *Site, uint64_t First, uint64_t Second,
                                   uint64_t Base) {
  BlockRunner &Self = *BlockRunner::running();
  auto Thread = static_cast<uint32_t>(numberOf(Self.block().ThreadIdx, Self.block().BlockDim));
  uint32_t Lane = Thread % abi::WarpSize;
  uint64_t Firsts[abi::WarpSize], Seconds[abi::WarpSize];
  Firsts[Lane] = First;
  Seconds[Lane] = Second;
  Self.Observed->raise(
      {Self, *Site, Thread / abi::WarpSize, 1U << Lane, Firsts, Seconds, /*IsScalar=*/true}, Base);
}

} // namespace waste::exec
