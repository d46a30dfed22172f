#include "devrt/engine/exec/Barriers.h"

#include "devrt/engine/exec/ClusterRunner.h"
#include "devrt/engine/exec/KernelReports.h"
#include "devrt/engine/exec/Worker.h"

#include <bit>
#include <utility>

namespace waste::exec {

using abi::Meeting;

uint64_t Barriers::Counter::arrive(uint32_t Lanes, uint32_t Expected) {
  uint64_t Next = Openings + 1;
  Votes += std::popcount(Lanes);
  ++Arrived;
  openAt(Expected);
  return Next;
}

void Barriers::Counter::openAt(uint32_t Expected) {
  if (Arrived < Expected)
    return;
  Counted[++Openings % 2] = Votes;
  Arrived = Votes = 0;
}

std::optional<uint32_t> Barriers::Counter::pass(uint64_t Opening) const {
  return Openings >= Opening ? std::optional(Counted[Opening % 2]) : std::nullopt;
}

void Barriers::approach(Approach &Way, uint32_t Warp) {
  uint64_t Next = Way.Ahead->nextOpening();
  if (std::exchange(Way.Awaited[Warp], Next) == Next)
    return;
  ++Way.Arrived;
  arriveIfComplete(Way);
}

void Barriers::arriveIfComplete(Approach &Way) {
  if (Way.Arrived == 0 || Way.Arrived < Unfinished)
    return;
  Way.Arrived = 0;
  Way.LastArrival = Way.Ahead->nextOpening();
  if (&Way == &ToGrid)
    Worker::ofThisThread().arriveAtBarrier(Owner.grid());
  else
    Way.Ahead->arrive(1);
}

void Barriers::startBlock(uint32_t Warps) {
  WarpCount = Unfinished = Warps;
  Whole.Arrived = Whole.Votes = 0;
  ToCluster.LastArrival = ToGrid.LastArrival = 0;
  WereUsed = false;
}

void Barriers::endBlock() {
  if (Owner.cluster().size() > 1)
    Owner.cluster().barrier().leaveForGood(ToCluster.LastArrival);
  if (Owner.grid().Work.IsCooperative) {
    Worker::ofThisThread().passOnArrivals(Owner.grid());
    Owner.grid().Barrier.leaveForGood(ToGrid.LastArrival);
  }
}

void Barriers::beginUse() {
  WereUsed = true;
  Named = {};
  ToCluster.Ahead = &Owner.cluster().barrier();
  ToGrid.Ahead = &Owner.grid().Barrier;
  for (Approach *Each : {&ToCluster, &ToGrid}) {
    Each->Arrived = 0;
    Each->Awaited.assign(WarpCount, 0);
  }
}

void Barriers::withdraw(uint32_t Warp) {
  for (Approach *Each : {&ToCluster, &ToGrid}) {
    Each->Arrived -= Each->Arrived && Each->Awaited[Warp] > Each->Ahead->openings();
    arriveIfComplete(*Each);
  }
}

void Barriers::requireGrid(const abi::Site &Site) {
  if (Owner.grid().Work.IsCooperative)
    return;
  reportFromKernel(Owner, Site,
                   {report::Kind::BadLaunch,
                    "grid barrier without a cooperative launch",
                    "reached",
                    {{{}, "launch it with cudaLaunchCooperativeKernel"}},
                    true});
  Owner.grid().fail(Outcome::Trap);
  Owner.abandon();
}

Barriers::Ticket Barriers::arrive(uint32_t Warp, Meeting Kind, uint32_t Number, uint32_t Votes,
                                  uint32_t Threads) {
  if (Kind == Meeting::Barrier || (Kind == Meeting::NamedBarrier && Threads == 0))
    return {Meeting::Barrier, 0, Whole.arrive(Votes, Unfinished)};
  if (!WereUsed)
    beginUse();
  if (Kind <= Meeting::NamedArrive) {
    Number %= NamedCount;
    uint64_t Opening = Named[Number].arrive(Votes, (Threads + abi::WarpSize - 1) / abi::WarpSize);
    return {Kind, Number, Kind == Meeting::NamedBarrier ? Opening : 0};
  }
  Approach &Way = approachTo(Kind);
  bool Waits = Kind == Meeting::ClusterWait || Kind == Meeting::GridWait;
  if (!Waits || !Way.Awaited[Warp])
    approach(Way, Warp);
  return {Kind, 0, Waits ? std::exchange(Way.Awaited[Warp], 0) : 0};
}

std::optional<uint32_t> Barriers::pass(const Ticket &Held) {
  if (Held.Kind == Meeting::Barrier)
    return Whole.pass(Held.Opening);
  std::optional<uint32_t> Votes;
  if (Held.Kind <= Meeting::NamedArrive) {
    if (!(Votes = Named[Held.Number].pass(Held.Opening)))
      Owner.waitForOthers();
  } else if (const Approach &Way = approachTo(Held.Kind); Way.Ahead->openings() >= Held.Opening) {
    Votes = 0;
  } else if (Way.LastArrival == Held.Opening) {
    Owner.suspend();
  } else {
    Owner.waitForOthers();
  }
  if (Votes)
    Owner.Waits.noteProgress();
  return Votes;
}

Alarm Barriers::alarmFor(const Ticket &Held) {
  if (Held.Kind > Meeting::NamedArrive)
    return approachTo(Held.Kind).Ahead->alarmFor(Held.Opening);
  Counter &Awaited = Held.Kind == Meeting::Barrier ? Whole : Named[Held.Number];
  return {.Word = &Awaited.Openings, .Seen = Awaited.Openings};
}

} // namespace waste::exec
