// Finds data races within a launch, in shared and global memory.
//
// Each access is compared with the records of its words (RaceShadow.h). For a row of lanes, a few
// vector comparisons with the landmarks of Ordering.h show that nothing can be wrong. Only records
// that fail this test are judged one by one.
#include "devrt/base/cpu/Cpu.h"
#include "devrt/engine/exec/ClusterRunner.h"
#include "devrt/engine/exec/KernelReports.h"
#include "devrt/engine/exec/Lanes.h"
#include "devrt/observers/check/Checks.h"
#include "devrt/observers/check/Ordering.h"
#include "devrt/observers/check/RaceShadow.h"

#include <cstring>
#include <utility>

namespace waste::check {
namespace {

using abi::Strength;

/// The fields of Bounds have been shifted to compare with records.
[[gnu::always_inline]] inline bool surelyPrecedes(Record Old, Record New, const Landmarks &Bounds) {
  Record Difference = Old ^ New;
  Record Limit = Difference & WarpField::Mask ? Bounds.Barrier : Bounds.WholeWarp;
  Limit = Difference & ThreadField::Mask ? Limit : UINT64_MAX;
  return (Old < Bounds.Horizon) | ((Old >= Bounds.TurnBegan) & (Old < Limit));
}

/// The accesses of one event to consecutive words. Each lane has 2^LaneShift of them.
struct Words {
  uint64_t Address;
  uint32_t Count, LaneShift;
  Record First;

  size_t index() const { return Address % PageSize / WordSize; }
  Record at(uint64_t Word) const { return First + ThreadField::put(Word >> LaneShift); }
};

[[gnu::always_inline]] inline bool allPrecede(const Record *Old, Words New, Landmarks Bounds) {
  uint64_t Doubts = 0;
  for (uint64_t Word = 0; Word < New.Count; ++Word)
    Doubts |= !surelyPrecedes(Old[Word], New.at(Word), Bounds);
  return !Doubts;
}

/// Oldest may be null if every latest record precedes.
[[gnu::always_inline]] inline void insert(Record *__restrict Latest, Record *__restrict Oldest,
                                          Words New, Landmarks Bounds) {
  for (uint64_t Word = 0; Oldest && Word < New.Count; ++Word)
    Oldest[Word] = surelyPrecedes(Oldest[Word], New.at(Word), Bounds) ? Latest[Word] : Oldest[Word];
  for (uint64_t Word = 0; Word < New.Count; ++Word)
    Latest[Word] = New.at(Word);
}

/// Records the accesses and returns true, unless there is a doubt or an array to make.
[[gnu::always_inline]] inline bool tryQuickly(ShadowPage &Page, bool Writes, Words New,
                                              Landmarks Bounds) {
  size_t Index = New.index();
  auto IsClear = [&](const Record *Old) __attribute__((always_inline)) {
    return !Old || allPrecede(Old + Index, New, Bounds);
  };
  History &Own = Writes ? Page.Writes : Page.Reads;
  if (!Own.Latest || !IsClear(Page.Writes.Latest) || !IsClear(Page.Writes.Oldest))
    return false;
  if (Writes ? !IsClear(Page.Reads.Latest) || !IsClear(Page.Reads.Oldest)
             : !Own.Oldest && !IsClear(Own.Latest))
    return false;
  insert(Own.Latest + Index, !Writes && Own.Oldest ? Own.Oldest + Index : nullptr, New, Bounds);
  return true;
}

WASTE_VECTORIZED bool tryRowQuickly(ShadowPage &Page, bool Writes, const Words &New,
                                    const Landmarks &Bounds) {
  // With these counts known, the loops become straight code.
  if (New.Count == abi::WarpSize && New.LaneShift == 0)
    return tryQuickly(Page, Writes, {New.Address, abi::WarpSize, 0, New.First}, Bounds);
  if (New.Count == abi::WarpSize / 2 && New.LaneShift == 0)
    return tryQuickly(Page, Writes, {New.Address, abi::WarpSize / 2, 0, New.First}, Bounds);
  return tryQuickly(Page, Writes, New, Bounds);
}

Strength strengthOf(Record Access) { return static_cast<Strength>(StrengthField::of(Access)); }

class Races final : public Ordering {
public:
  using Ordering::Ordering;

  void onBlockStart(exec::BlockRunner &Started) override {
    Ordering::onBlockStart(Started);
    forEachPage(reinterpret_cast<uint64_t>(Started.block().Shared),
                Started.cluster().sharedStride(),
                [&](uint64_t Address, uint32_t) { Shadow[Address].Since = now() + 1; });
  }

  void onAccess(const exec::Event &Raised, std::span<const exec::Run> Runs) override {
    Landmarks Times = enter(Raised);
    if (now() > TimeField::Most) [[unlikely]] {
      if (!std::exchange(HasGivenUp, true))
        report::failRun("a launch is too long for --check=race, which skips the rest of it");
      return;
    }
    Access = &Raised;
    PageNumber = UINT64_MAX;
    Horizon = Times.Horizon;
    Bounds = {0, TimeField::put(Times.TurnBegan), TimeField::put(Times.Barrier),
              TimeField::put(Times.WholeWarp)};
    const abi::EventSite &Site = Raised.Site;
    Writes = Site.Kind != abi::Event::Read;
    Strength Order = Site.Order;
    if (Order == Strength::Atomic && hasBlockScope(Raised, Raised.firstLane()))
      Order = Strength::BlockAtomic;
    size_t SiteNumber = numberOf(Site);
    if (SiteNumber >= Sites.size())
      Sites.resize(SiteNumber + 1);
    Sites[SiteNumber] = &Site;
    Record Common = TimeField::put(now()) | SiteField::put(SiteNumber) |
                    StrengthField::put(static_cast<uint64_t>(Order));

    // A thread that reads a flag has learnt from it by the time that the read is judged.
    if (Order != Strength::Plain && Site.Kind == abi::Event::Read)
      communicate(Raised);
    for (const exec::Run &Each : Runs)
      visit(Each, Common);
    if (Order != Strength::Plain && Site.Kind != abi::Event::Read)
      communicate(Raised);
  }

  bool overlooks(const exec::Event &Raised, const exec::KernelRegion &Region) override {
    if (Region.Space == exec::AddressSpace::Shared)
      return Raised.Block.cluster().size() == 1;
    for (uint64_t Left = Raised.Site.WrittenArguments; Left; Left &= Left - 1) {
      uint64_t Pointer = 0;
      std::memcpy(&Pointer, Launch.Work.Params + sizeof Pointer * std::countr_zero(Left),
                  sizeof Pointer);
      // A pointer into no allocation may have been moved out of this one on purpose.
      if (Pointer && (Pointer - Region.Begin <= Region.Size || !memory::findRegion(Pointer)))
        return false;
    }
    return true;
  }

private:
  size_t numberOf(const abi::EventSite &Site) const {
    return std::min<size_t>(Launch.EarlierSites + Site.Index, SiteField::Most);
  }

  void visit(const exec::Run &Each, Record Common) {
    Current = &Each;
    auto RecordOf = [&](unsigned Lane) {
      return Common | ThreadField::put(Access->threadOf(Lane));
    };
    uint64_t Address = Each.address();
    if (Each.Repeats) {
      visitLane(Address, Each.Size, RecordOf(Each.FirstLane));
      visitLane(Address, Each.Size, RecordOf(Each.FirstLane + Each.LaneCount - 1));
      return;
    }
    if (Each.LaneCount == 1 || Each.Size < WordSize || !std::has_single_bit(Each.Size) ||
        Address % Each.Size != 0 || Each.Size > PageSize) {
      for (unsigned Lane = 0; Lane < Each.LaneCount; ++Lane)
        visitLane(Address + Lane * Each.Size, Each.Size, RecordOf(Each.FirstLane + Lane));
      return;
    }
    forEachPage(Address, Each.bytes(), [&](uint64_t Piece, uint32_t Size) {
      Words Row{Piece, Size / WordSize,
                static_cast<uint32_t>(std::countr_zero(Each.Size / WordSize)),
                RecordOf(Each.FirstLane) + BytesField::Mask};
      if (Piece != Address)
        Row.First += ThreadField::put((Piece - Address) / Each.Size);
      ShadowPage &Page = pageOf(Piece);
      if (!tryRowQuickly(Page, Writes, Row, Bounds))
        for (uint32_t Word = 0; Word < Row.Count; ++Word)
          visitWord(Page, Piece + Word * WordSize, Row.at(Word));
    });
  }

  [[gnu::always_inline]] void visitLane(uint64_t Address, uint32_t Size, Record New) {
    if (Size == WordSize && Address % WordSize == 0)
      visitWord(pageOf(Address), Address, New | BytesField::Mask);
    else
      visitBytes(Address, Size, New);
  }

  void visitBytes(uint64_t Address, uint32_t Size, Record New) {
    for (uint64_t End = Address + Size; Address < End;) {
      uint64_t Skipped = Address % WordSize, Count = std::min(End - Address, WordSize - Skipped);
      visitWord(pageOf(Address), Address, New | BytesField::put(((1 << Count) - 1) << Skipped));
      Address += Count;
    }
  }

  ShadowPage &pageOf(uint64_t Address) {
    if (std::exchange(PageNumber, Address / PageSize) != Address / PageSize) {
      LastPage = &Shadow[Address];
      Bounds.Horizon = TimeField::put(std::max(Horizon, LastPage->Since));
    }
    return *LastPage;
  }

  [[gnu::always_inline]] void visitWord(ShadowPage &Page, uint64_t Address, Record New) {
    size_t Index = Address % PageSize / WordSize;
    auto Compare = [&](const Record *Array, bool OldWrites) __attribute__((always_inline)) {
      if (!Array || Array[Index] < Bounds.Horizon)
        return;
      Record Old = Array[Index];
      bool AreAtomic = (Old & New & StrengthField::Mask) == StrengthField::Mask;
      if (!AreAtomic && (Old & New & BytesField::Mask) && !surelyPrecedes(Old, New, Bounds))
        New = judge(Old, OldWrites, New, Address);
    };
    Compare(Page.Writes.Latest, true);
    Compare(Page.Writes.Oldest, true);
    if (Writes) {
      Compare(Page.Reads.Latest, false);
      Compare(Page.Reads.Oldest, false);
    }

    History &Own = Writes ? Page.Writes : Page.Reads;
    if (!Own.Latest) [[unlikely]]
      Own.Latest = Shadow.newArray(*Current->Region, Address);
    Record Displaced = std::exchange(Own.Latest[Index], New);
    if (surelyPrecedes(Displaced, New, Bounds))
      return;
    if (!Own.Oldest) [[unlikely]]
      Own.Oldest = Shadow.newArray(*Current->Region, Address);
    if (surelyPrecedes(Own.Oldest[Index], New, Bounds))
      Own.Oldest[Index] = Displaced | (New & RedundantField::Mask);
  }

  /// A volatile access is good enough to meet an atomic one, or a poll, but not another of its own.
  bool maySynchronize(Record Old, Record New) const {
    auto [Weaker, Stronger] = std::minmax({strengthOf(Old), strengthOf(New)});
    return Weaker != Strength::Plain && Stronger != Strength::Volatile &&
           ((Weaker != Strength::BlockAtomic && Stronger != Strength::BlockAtomic) ||
            isOfThisBlock(Old));
  }

  bool isOfThisBlock(Record Old) const { return blockAt(TimeField::of(Old)) == blockAt(now()); }

  /// Memory still has the old value, unless that comes from another lane of this same event.
  bool writesSameValue(Record Old, unsigned Lane) const {
    const abi::EventSite &Site = Access->Site;
    if (Site.Kind != abi::Event::Write || (Site.Traits & abi::LacksValue))
      return false;
    unsigned OldLane = ThreadField::of(Old) % abi::WarpSize;
    constexpr Record Occasion = TimeField::Mask | WarpField::Mask | SiteField::Mask;
    Record Ours =
        TimeField::put(now()) | WarpField::put(Access->Warp) | SiteField::put(numberOf(Site));
    if ((Old & Occasion) == Ours && (Access->Lanes >> OldLane & 1) &&
        Access->First[OldLane] == Access->First[Lane])
      return Access->Second[OldLane] == Access->Second[Lane];
    return std::memcmp(Current->Region->translate(Access->First[Lane]), &Access->Second[Lane],
                       Site.Size) == 0;
  }

  /// The block that draws the last ticket may reset the counter: it has seen every update of it,
  /// although each came after its own thread's fence.
  bool resetsCounter(Record Old, uint64_t Address, unsigned Lane) {
    Record Last = pageOf(Address).Writes.Latest[Address % PageSize / WordSize];
    return Writes && hasSeenFence() && strengthOf(Old) == Strength::Atomic &&
           Sites[SiteField::of(Last)]->Kind == abi::Event::Update &&
           happensBefore(TimeField::of(Last), ThreadField::of(Last), *Access, Lane);
  }

  /// Returns New, marked if it is redundant.
  [[gnu::noinline]] Record judge(Record Old, bool OldWrites, Record New, uint64_t Address) {
    unsigned Lane = ThreadField::of(New) % abi::WarpSize;
    if (maySynchronize(Old, New) || (OldWrites && resetsCounter(Old, Address, Lane)) ||
        happensBefore(TimeField::of(Old), ThreadField::of(Old), *Access, Lane))
      return New;
    if (OldWrites && writesSameValue(Old, Lane))
      New |= RedundantField::Mask;
    bool IsHarmless = RedundantField::of(Writes ? New : Old);
    if (!exec::countIfRepeat(report::Kind::Race, Access->Site, IsHarmless))
      reportRace(Old, New, Address, IsHarmless);
    return New;
  }

  std::string advise(Record Old, Record New) const {
    if (strengthOf(Old) == Strength::BlockAtomic || strengthOf(New) == Strength::BlockAtomic)
      if (!isOfThisBlock(Old))
        return "an atomic operation of block scope is not atomic for other blocks";
    if (!isOfThisBlock(Old))
      return "nothing orders two blocks: use an atomic operation, or a __threadfence() before the "
             "flag that hands the data over, or a second kernel";
    if (SiteField::of(Old) == SiteField::of(New))
      return "use an atomic operation, or let only one thread write";
    if (WarpField::of(Old) == WarpField::of(New))
      return "the lanes of a warp need not move in step; a __syncwarp() or __syncthreads() between "
             "the two would order them";
    return "a __syncthreads() between the two would order them";
  }

  void reportRace(Record Old, Record New, uint64_t Address, bool IsHarmless) const {
    const abi::EventSite &Other = *Sites[SiteField::of(Old)];
    bool IsKnown = SiteField::of(Old) != SiteField::Most;
    exec::Whereabouts Where = exec::locate(Access->Block, *Current->Region, Address, Current->Size);
    std::vector<report::Note> Notes{
        {IsKnown ? exec::placeOf(Other) : report::Location{},
         (IsKnown ? exec::describeAccess(Other) : "access") + " by " +
             exec::describeThread(Launch.Work, blockAt(TimeField::of(Old)), ThreadField::of(Old)) +
             ", with nothing to order the two"},
        {{}, advise(Old, New)}};
    Notes.insert(Notes.end(), Where.Notes.begin(), Where.Notes.end());
    exec::reportEvent(
        *Access, ThreadField::of(New) % abi::WarpSize,
        {report::Kind::Race,
         (IsHarmless ? "unordered writes of the same value " : "data race ") + Where.Text,
         exec::describeAccess(Access->Site), std::move(Notes), false, IsHarmless});
  }

  RaceShadow Shadow;
  std::vector<const abi::EventSite *> Sites;
  bool HasGivenUp = false;

  // Of the event in hand.
  const exec::Event *Access = nullptr;
  const exec::Run *Current = nullptr;
  bool Writes = false;
  Time Horizon = 0;
  Landmarks Bounds{};
  uint64_t PageNumber = 0;
  ShadowPage *LastPage = nullptr;
};

} // namespace

std::unique_ptr<exec::Observer> watchRaces(exec::Grid &Launch) {
  return std::make_unique<Races>(Launch);
}

} // namespace waste::check
