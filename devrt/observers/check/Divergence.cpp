// Finds barriers that only some threads reach, and warp functions whose masks are wrong.
//
// A thread may return before a barrier or a warp function, but not go round it and carry on. Which
// of the two an absent thread does may not show until later, since the engines run one arm of a
// branch after the other. So the absence is remembered, and judged by what the thread does next.
#include "devrt/base/cpu/Cpu.h"
#include "devrt/base/report/Wording.h"
#include "devrt/engine/exec/KernelReports.h"
#include "devrt/engine/exec/Lanes.h"
#include "devrt/observers/check/Checks.h"

#include <utility>

namespace waste::check {
namespace {

using exec::Attendance;
using exec::Event;
using report::Kind;

WASTE_VECTORIZED void change(uint64_t *Sets, uint32_t Lanes, uint64_t Kept, uint64_t Added) {
  for (uint32_t Lane = 0; Lane < abi::WarpSize; ++Lane)
    Sets[Lane] = Lanes >> Lane & 1 ? (Sets[Lane] & Kept) | Added : Sets[Lane];
}

class Divergence final : public exec::Observer {
public:
  bool heeds(const abi::EventSite &Site) const override {
    return exec::isAccess(Site) ? Site.Follows != 0 : Site.Kind >= abi::Event::Barrier;
  }

  void onBlockStart(exec::BlockRunner &Started) override {
    BlockState &Block = Blocks[Started];
    Block.Awaited = nullptr;
    for (WarpState &Warp : Block.Warps)
      if (Warp.isInDoubt())
        Warp = {};
  }

  void onAccess(const Event &Access, std::span<const exec::Run>) override { noteProgress(Access); }

  void onOrder(const Event &Raised) override {
    if (!(Raised.Site.Traits & abi::Leaves))
      arrive(Raised);
  }

private:
  struct WarpState {
    /// For each lane, EventSite::Follows of all that it has done since its last barrier.
    std::array<uint64_t, abi::WarpSize> Followed;
    uint32_t Beyond; ///< The lanes for which that is not 0.
    uint32_t MissedBarrier, MissedFunction;
    const abi::EventSite *Barrier, *Function, *LastWork;
    uint32_t Mask, Caller; ///< Of that function.

    bool isInDoubt() const { return Beyond || MissedBarrier || MissedFunction; }
  };
  struct BlockState {
    std::vector<WarpState> Warps; ///< Empty until one is in doubt.
    const abi::EventSite *Awaited;
    uint32_t FirstWaiter;
  };

  /// From now on, each of its arrivals at the block's barrier raises an event.
  WarpState &doubt(const exec::BlockRunner &Running, uint32_t Warp) {
    Attendance::of(Running).Heeded |= 1U << Warp;
    Blocks[Running].Warps.resize(Attendance::of(Running).warpCount());
    return Blocks[Running].Warps[Warp];
  }

  static uint64_t bitOf(const abi::EventSite &Barrier) {
    return Barrier.Size < 64 ? uint64_t{1} << Barrier.Size : 0;
  }

  static std::string describe(const Event &Raised, uint32_t Thread) {
    return exec::describeThread(Raised.Block.grid().Work, Raised.Block.blockNumber(), Thread);
  }

  /// Reports as Thread, at Place.
  static void report(const Event &Raised, uint32_t Thread, const abi::EventSite &Place,
                     exec::KernelFinding Found) {
    Event AsThread = Raised;
    AsThread.Warp = Thread / abi::WarpSize;
    if (!exec::countIfRepeat(Found.What, Place))
      exec::reportEvent(AsThread, Thread % abi::WarpSize, std::move(Found), &Place);
  }

  static void reportSkip(const Event &Raised, uint32_t Thread, const abi::EventSite &Barrier,
                         const abi::EventSite &Work) {
    report(Raised, Thread, Barrier,
           {Kind::BarrierDivergence,
            "barrier that only some threads of the block reach",
            "skipped",
            {{exec::placeOf(Work), "that thread carries on here"},
             {{}, "move the barrier out of the condition, so that every thread reaches it"}},
            false});
  }

  void noteProgress(const Event &Work) {
    WarpState &Warp = doubt(Work.Block, Work.Warp);
    if (uint32_t Late = Warp.MissedBarrier & Work.Lanes;
        Late && (Work.Site.Follows & bitOf(*Warp.Barrier))) {
      reportSkip(Work, Work.threadOf(std::countr_zero(Late)), *Warp.Barrier, Work.Site);
      Warp.MissedBarrier &= ~Late;
    }
    change(Warp.Followed.data(), Work.Lanes, UINT64_MAX, Work.Site.Follows);
    Warp.Beyond |= Work.Lanes;
    Warp.LastWork = &Work.Site;
  }

  void arrive(const Event &Arrival) {
    if (Attendance::of(Arrival.Block).Heeded >> Arrival.Warp & 1)
      settleDoubts(Arrival);
    if (Arrival.Site.Kind == abi::Event::Barrier)
      comparePlaces(Arrival);
  }

  void settleDoubts(const Event &Arrival) {
    WarpState &Warp = Blocks[Arrival.Block].Warps[Arrival.Warp];
    if (uint32_t Late = Warp.MissedFunction & Arrival.Lanes) {
      reportAbsentee(Arrival, Warp, std::countr_zero(Late), &Arrival.Site);
      Warp.MissedFunction = 0;
    }
    if (Arrival.Site.Kind != abi::Event::Barrier)
      return;
    if (uint32_t Late = Warp.MissedBarrier & Arrival.Lanes) {
      reportSkip(Arrival, Arrival.threadOf(std::countr_zero(Late)), *Warp.Barrier, Arrival.Site);
      Warp.MissedBarrier &= ~Late;
    }
    if (Warp.Beyond & Arrival.Lanes)
      change(Warp.Followed.data(), Arrival.Lanes, 0, 0);
    Warp.Beyond &= ~Arrival.Lanes;
    if (!Warp.isInDoubt())
      Attendance::of(Arrival.Block).Heeded &= ~(1U << Arrival.Warp);
  }

  void comparePlaces(const Event &Arrival) {
    BlockState &Block = Blocks[Arrival.Block];
    const uint32_t Thread = Arrival.threadOf(Arrival.firstLane());
    if (!Block.Awaited) {
      Block.Awaited = &Arrival.Site;
      Block.FirstWaiter = Thread;
    } else if (Block.Awaited->Size != Arrival.Site.Size) {
      report(
          Arrival, Thread, Arrival.Site,
          {Kind::BarrierDivergence,
           "threads of one block wait at different barriers",
           "reached",
           {{exec::placeOf(*Block.Awaited), describe(Arrival, Block.FirstWaiter) + " waits here"},
            {{}, "put one barrier before or after the branch, where every thread reaches it"}},
           false});
    }
  }

  void onBarrierOpens(const Event &Raised) override {
    BlockState &Block = Blocks[Raised.Block];
    const abi::EventSite &Barrier = *std::exchange(Block.Awaited, nullptr);
    const Attendance &Present = Attendance::of(Raised.Block);
    for (uint32_t Index = 0, Count = Present.warpCount(); Index < Count; ++Index) {
      const uint32_t Absent = Present.lanesOf(Index) & ~Present.AtBarrier[Index];
      if (!Absent)
        continue;
      WarpState &Warp = doubt(Raised.Block, Index);
      if (Absent & ~Warp.MissedBarrier)
        Warp.Barrier = &Barrier;
      Warp.MissedBarrier |= Absent;
      exec::forEachLane(Absent & Warp.Beyond, [&](unsigned Lane) {
        if (Warp.Followed[Lane] & bitOf(Barrier))
          reportSkip(Raised, Index * abi::WarpSize + Lane, Barrier, *Warp.LastWork);
      });
    }
  }

  static void reportMask(const Event &Raised, unsigned Lane, const abi::EventSite &Function,
                         std::string Subject, std::vector<report::Note> Notes) {
    report(Raised, Raised.threadOf(Lane), Function,
           {Kind::WarpMask, std::move(Subject), "called", std::move(Notes), false});
  }

  static void reportAbsentee(const Event &Raised, const WarpState &Warp, unsigned Absent,
                             const abi::EventSite *Instead) {
    reportMask(
        Raised, Warp.Caller, *Warp.Function,
        "warp function whose mask " + report::hex(Warp.Mask) + " names lane " +
            std::to_string(Absent) + ", which does not come,",
        {{Instead ? exec::placeOf(*Instead) : report::Location{},
          "that lane waits at another barrier or warp function"},
         {{}, "name only the lanes that take part; __ballot_sync before the branch gives them"}});
  }

  void onLanesMeet(const Event &Raised, uint32_t Group, uint32_t Mask) override {
    if (Group == UINT32_MAX && Mask == UINT32_MAX)
      return;
    if (uint32_t Unnamed = Group & ~Mask) {
      unsigned Lane = std::countr_zero(Unnamed);
      reportMask(Raised, Lane, Raised.Site,
                 "warp function whose mask " + report::hex(Mask) + " leaves out its caller, lane " +
                     std::to_string(Lane) + ",",
                 {});
    }
    Attendance &Present = Attendance::of(Raised.Block);
    const Attendance::InWarp &Lanes = Present.inWarp(Raised.Warp);
    const uint32_t AtBarrier = Present.AtBarrier[Raised.Warp];
    const uint32_t Absent = Mask & Present.lanesOf(Raised.Warp) & ~Group;
    if (Absent) {
      WarpState &Warp = doubt(Raised.Block, Raised.Warp);
      Warp.MissedFunction = Absent;
      Warp.Function = &Raised.Site;
      Warp.Mask = Mask;
      Warp.Caller = std::countr_zero(Group);
      if (uint32_t Stuck = Absent & (AtBarrier | Lanes.AtFunction))
        reportAbsentee(Raised, Warp, std::countr_zero(Stuck),
                       Stuck & AtBarrier ? Blocks[Raised.Block].Awaited : nullptr);
    }
  }

  exec::PerRunner<BlockState> Blocks;
};

} // namespace

std::unique_ptr<exec::Observer> watchDivergence() { return std::make_unique<Divergence>(); }

} // namespace waste::check
