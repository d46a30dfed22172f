#include "devrt/engine/exec/Worker.h"

#include "devrt/engine/exec/Events.h"
#include "devrt/engine/exec/PerThread.h"
#include "devrt/engine/exec/WarpLayout.h"

#include <thread>
#include <utility>

namespace waste::exec {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// Turns of waiting runners before another starts, and rounds before other host threads get the
/// CPU.
constexpr uint64_t Patience = 16;

Worker &Worker::ofThisThread() { return perThread<Worker>(); }

void Worker::addRunner(Grid &Whole) {
  // The waiting blocks of other workers may have filled the device, even before this one woke.
  const std::optional<uint64_t> Number =
      Whole.admitRunner(/*NeedsRoom=*/(Whole.Code->Flags & abi::HasWaits) && !Postponed.Count);
  if (!Number)
    return;
  if (RunnersUsed == Runners.size())
    Runners.emplace_back();
  if (ClusterRunner &Added = Runners[RunnersUsed++]; Added.prepare(Whole, *Number, Postponed))
    Busy.push_back(&Added);
  else
    Whole.fail(Outcome::OutOfResources);
}

bool Worker::shouldGrow(const Grid &Whole, uint64_t IdleRounds) const {
  bool MayTakeMore = Whole.NextCluster < Whole.ClusterCount && Whole.hasRoomBeside(Whole.Resident);
  if (Whole.hasFailed() || !(MayTakeMore || Postponed.Count))
    return false;
  if (!Whole.Work.IsCooperative)
    return IdleRounds * Busy.size() >= Patience && (Whole.Code->Flags & abi::HasWaits);
  // The blocks stay where they start, so the other workers must be left their share.
  constexpr uint64_t PatienceWithWorkers = 1 << 14;
  return Busy.size() * Whole.WorkerCount < Whole.ClusterCount || IdleRounds >= PatienceWithWorkers;
}

void Worker::judgePace(Grid &Whole) {
  Activity Most = Activity::Circling;
  for (ClusterRunner *Each : Busy)
    Most = std::max(Most, Each->takeActivity());
  TimesIdle = Most == Activity::Moving ? 0 : TimesIdle + 1;
  const bool IsStuck = Most == Activity::Circling;

  StuckCensus &Census = Whole.Stuck;
  const std::scoped_lock Guard(Census.Lock);
  if (IsStuck && std::exchange(LastCensus, Census.Number) != Census.Number)
    Census.Clusters += Busy.size() + Postponed.Count;
  uint64_t Alive = std::min(Whole.NextCluster.load(), Whole.ClusterCount) - Whole.ClustersDone;
  if (IsStuck && Census.Clusters < Alive)
    return;
  ++Census.Number;
  Census.Clusters = 0;
  if (Whole.Work.ShownPace)
    Whole.Work.ShownPace->store(IsStuck ? Pace::Stuck : Pace::Waiting, std::memory_order_relaxed);
}

/// Lets the threads run that all its blocks may be waiting for. Sleeping also makes a wait that
/// counts its __nanosleep calls last about as long as on a GPU.
void Worker::rest(Grid &Whole) {
  constexpr Clock::duration JudgingPeriod = 2ms, ShortestSleep = 50us, LongestSleep = 1ms;
  if (Clock::time_point Now = Clock::now(); !LastJudged) {
    LastJudged = Now;
  } else if (Now - *LastJudged >= JudgingPeriod) {
    LastJudged = Now;
    judgePace(Whole);
  }
  if (Whole.Work.IsCalledOff && *Whole.Work.IsCalledOff)
    Whole.fail(Outcome::Trap);
  if (Whole.Observed) {
    Whole.Observed->ofThisThread().pause();
    Whole.Observed->Findings.releaseIfOld();
  }
  if (TimesIdle)
    std::this_thread::sleep_for(std::min(TimesIdle * ShortestSleep, LongestSleep));
  else
    std::this_thread::yield();
}

void Worker::arriveAtBarrier(Grid &Whole) {
  if (++Arrivals >= Busy.size() * volumeOf(Whole.ClusterDim))
    passOnArrivals(Whole);
}

void Worker::passOnArrivals(Grid &Whole) {
  if (Arrivals != 0)
    Whole.Barrier.arrive(std::exchange(Arrivals, 0));
}

void Worker::run(Grid &Whole) {
  RunnersUsed = TimesIdle = LastCensus = 0;
  Postponed = {};
  addRunner(Whole);
  LastJudged.reset();
  const Clock::time_point Start = Whole.IsTimed ? Clock::now() : Clock::time_point();
  for (uint64_t IdleRounds = 0;;) {
    auto Untaken = [&] { return Postponed.Count - Whole.NextCluster.load(); };
    uint64_t Before = Untaken();
    std::erase_if(Busy, [](ClusterRunner *Each) { return !Each->resume(); });
    passOnArrivals(Whole);
    if (Busy.empty())
      break;
    // While threads finish, as at a busy lock, more blocks would only add to the crowd.
    bool HasMoved = Untaken() != Before;
    for (ClusterRunner *Each : Busy)
      HasMoved |= Each->takeEndings();
    IdleRounds = HasMoved ? 0 : IdleRounds + 1;
    if (shouldGrow(Whole, IdleRounds))
      addRunner(Whole);
    else if (IdleRounds % Patience == Patience - 1)
      rest(Whole);
  }
  if (Whole.IsTimed)
    Whole.Nanoseconds.fetch_add((Clock::now() - Start) / 1ns, std::memory_order_relaxed);
}

} // namespace waste::exec
