#include "devrt/exec/Crew.h"

#include "devrt/exec/Events.h"
#include "devrt/exec/PerThread.h"

#include <csignal>
#include <thread>
#include <utility>

namespace waste::exec {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// Turns of waiting teams before another starts, and rounds before other host threads get the CPU.
constexpr uint64_t Patience = 16;

Crew &Crew::ofThisThread() { return perThread<Crew>(); }

// A stack overflow can only be explained from another stack.
Crew::Crew() {
  constexpr size_t Size = size_t{256} << 10;
  stack_t Existing{};
  sigaltstack(nullptr, &Existing);
  if (!(Existing.ss_flags & SS_DISABLE))
    return;
  stack_t Ours{SignalStack.reserve(Size), 0, Size};
  OwnsSignalStack = Ours.ss_sp && sigaltstack(&Ours, nullptr) == 0;
}

Crew::~Crew() {
  stack_t None{nullptr, SS_DISABLE, 0};
  if (OwnsSignalStack)
    sigaltstack(&None, nullptr);
}

void Crew::addTeam(Grid &Whole) {
  if (TeamsUsed == Teams.size())
    Teams.emplace_back();
  if (Team &Added = Teams[TeamsUsed++]; Added.prepare(Whole, Postponed))
    Busy.push_back(&Added);
  else
    Whole.fail(Outcome::OutOfResources);
}

bool Crew::shouldGrow(const Grid &Whole, uint64_t IdleRounds) const {
  bool MayTakeMore = Whole.NextCluster < Whole.ClusterCount && Whole.TeamCount < Whole.MaxTeams;
  if (Whole.hasFailed() || !(MayTakeMore || Postponed.Count))
    return false;
  if (!Whole.Work.IsCooperative)
    return IdleRounds * Busy.size() >= Patience && (Whole.Code.Flags & abi::HasWaits);
  // The blocks stay where they start, so the other crews must be left their share.
  constexpr uint64_t PatienceWithCrews = 1 << 14;
  return Busy.size() * Whole.CrewCount < Whole.ClusterCount || IdleRounds >= PatienceWithCrews;
}

void Crew::judgePace(Grid &Whole) {
  Activity Most = Activity::Circling;
  for (Team *Each : Busy)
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
void Crew::rest(Grid &Whole) {
  constexpr Clock::duration JudgingPeriod = 2ms, ShortestSleep = 50us, LongestSleep = 1ms;
  if (Clock::time_point Now = Clock::now(); Now - LastJudged >= JudgingPeriod) {
    LastJudged = Now;
    judgePace(Whole);
  }
  if (Whole.Work.IsCalledOff && *Whole.Work.IsCalledOff)
    Whole.fail(Outcome::Trap);
  if (Whole.Observed)
    Whole.Observed->pause();
  else if (TimesIdle)
    std::this_thread::sleep_for(std::min(TimesIdle * ShortestSleep, LongestSleep));
  else
    std::this_thread::yield();
}

void Crew::run(Grid &Whole) {
  TeamsUsed = TimesIdle = LastCensus = 0;
  Postponed = {};
  addTeam(Whole);
  const auto Start = LastJudged = Clock::now();
  for (uint64_t IdleRounds = 0;;) {
    auto Untaken = [&] { return Postponed.Count - Whole.NextCluster.load(); };
    uint64_t Before = Untaken();
    std::erase_if(Busy, [](Team *Each) { return !Each->resume(); });
    if (Busy.empty())
      break;
    IdleRounds = Untaken() == Before ? IdleRounds + 1 : 0;
    if (shouldGrow(Whole, IdleRounds))
      addTeam(Whole);
    else if (IdleRounds % Patience == Patience - 1)
      rest(Whole);
  }
  const std::chrono::nanoseconds Spent = Clock::now() - Start;
  Whole.Nanoseconds.fetch_add(Spent.count(), std::memory_order_relaxed);
}

} // namespace waste::exec
