// The queues, and the threads that synchronize. Background.cpp has the scheduler's own threads.
#include "devrt/stream/Scheduler.h"

#include "devrt/exec/Launch.h"

#include <algorithm>
#include <thread>
#include <utility>

namespace waste::stream {

/// As on a GPU, a host that runs too far ahead is held up.
constexpr size_t LongestQueue = size_t{1} << 14;

Scheduler &Scheduler::get() {
  static Scheduler &TheScheduler = *new Scheduler;
  return TheScheduler;
}

Milestone Scheduler::endOf(const StreamRef &Target) {
  return {Target, Target->Completed + Target->Queue.size()};
}

bool Scheduler::isReached(const Milestone &Goal) { return Goal.Owner->Completed >= Goal.Count; }

Stream *Scheduler::blockerOf(const Stream &Waiting) {
  const std::vector<Milestone> &After = Waiting.Queue.front().After;
  const auto Unmet = std::ranges::find_if_not(After, isReached);
  return Unmet == After.end() ? nullptr : Unmet->Owner.get();
}

bool Scheduler::isReady(const Stream &Candidate) {
  return !Candidate.IsRunning && !blockerOf(Candidate);
}

bool Scheduler::goesFirst(const Stream &Candidate, const Stream *Rival) {
  return !Rival || std::pair(Candidate.Priority, Candidate.Queue.front().Serial) <
                       std::pair(Rival->Priority, Rival->Queue.front().Serial);
}

void Scheduler::addImplicitGoals(const Stream &Target, std::vector<Milestone> &Goals) const {
  if (Target.Ordering == Stream::Mode::Blocking && !Legacy->Queue.empty())
    Goals.push_back(endOf(Legacy));
  if (Target.Ordering == Stream::Mode::Legacy)
    for (const StreamRef &Other : Busy)
      if (Other->Ordering == Stream::Mode::Blocking)
        Goals.push_back(endOf(Other));
}

std::vector<Milestone> Scheduler::goalsOf(const StreamRef &Target) const {
  std::vector<Milestone> Goals{endOf(Target)};
  addImplicitGoals(*Target, Goals);
  return Goals;
}

Milestone Scheduler::push(const StreamRef &Target, std::unique_ptr<Operation> Work,
                          std::vector<Milestone> After) {
  addImplicitGoals(*Target, After);
  if (Target->Queue.empty())
    Busy.push_back(Target);
  Target->Queue.push_back({std::move(Work), std::move(After), ++EnqueuedCount});
  return endOf(Target);
}

void Scheduler::runFront(Guard &Held, Stream &Source) {
  Operation &Work = *Source.Queue.front().Work;
  if (Exit == ExitState::Finishing && Work.Kind == Operation::Nature::HostFunction)
    Exit = ExitState::Discarding;
  const bool IsDiscarded = Exit == ExitState::Discarding || Exit == ExitState::Abandoned;
  Source.IsRunning = true;
  ++RunningCount;
  ++StartedCount;
  alertWatchdog();

  Operation::Result Outcome;
  if (!IsDiscarded) {
    Held.unlock();
    if (const cudaError_t Error = Fault; Error == cudaSuccess)
      Outcome = Work.run();
    else
      Work.skip(Error);
    Held.lock();
  }

  if (Outcome.IsSticky && Fault == cudaSuccess)
    Fault = Outcome.Error;
  else if (!Outcome.IsSticky && PendingError == cudaSuccess)
    PendingError = Outcome.Error;
  --RunningCount;
  Source.IsRunning = false;
  ++Source.Completed;
  Source.Queue.pop_front();
  if (Source.Queue.empty())
    Busy.erase(std::ranges::find(Busy, &Source, &StreamRef::get));
  Progress.notify_all();
}

Stream *Scheduler::nextTowards(std::span<const Milestone> Goals) {
  Stream *Best = nullptr;
  for (const Milestone &Goal : Goals) {
    if (isReached(Goal))
      continue;
    Stream *Needed = Goal.Owner.get();
    while (Stream *Blocker = blockerOf(*Needed))
      Needed = Blocker;
    if (!Needed->IsRunning && goesFirst(*Needed, Best))
      Best = Needed;
  }
  return Best;
}

void Scheduler::runUntil(Guard &Held, std::span<const Milestone> Goals) {
  while (Exit != ExitState::Abandoned && !std::ranges::all_of(Goals, isReached)) {
    if (Stream *Next = nextTowards(Goals)) {
      runFront(Held, *Next);
      continue;
    }
    alertWatchdog();
    ++WaiterCount;
    Progress.wait(Held);
    --WaiterCount;
  }
  alertWatchdog();
}

cudaError_t Scheduler::finishWaiting(Guard &Held) {
  const cudaError_t Pending = std::exchange(PendingError, cudaSuccess);
  Held.unlock();
  exec::flushPrintf();
  return Fault != cudaSuccess ? fault() : Pending;
}

cudaError_t Scheduler::waitFor(Guard &Held, std::span<const Milestone> Goals) {
  runUntil(Held, Goals);
  return finishWaiting(Held);
}

cudaError_t Scheduler::queryFor(Guard &Held, std::span<const Milestone> Goals) {
  if (std::ranges::all_of(Goals, isReached))
    return finishWaiting(Held);
  // A host that polls will not run the work itself, and must not keep a CPU from those who do.
  if (RunningCount == 0)
    requestExecutor();
  Held.unlock();
  std::this_thread::yield();
  return cudaErrorNotReady;
}

Milestone Scheduler::enqueue(const StreamRef &Target, std::unique_ptr<Operation> Work,
                             std::vector<Milestone> After) {
  const bool IsInstant = Work->Kind == Operation::Nature::Instant;
  Guard Held(Lock);
  Milestone Done = push(Target, std::move(Work), std::move(After));
  if (IsInstant && Target->Queue.size() == 1 && isReady(*Target)) {
    runFront(Held, *Target);
  } else if (Target->Queue.size() > LongestQueue) {
    const Milestone HalfWay{Target, Done.Count - LongestQueue / 2};
    runUntil(Held, {&HalfWay, 1});
  }
  alertWatchdog();
  return Done;
}

cudaError_t Scheduler::enqueueAndWait(const StreamRef &Target, std::unique_ptr<Operation> Work) {
  Guard Held(Lock);
  const Milestone Done = push(Target, std::move(Work), {});
  return waitFor(Held, {&Done, 1});
}

cudaError_t Scheduler::wait(const Milestone &Goal) {
  Guard Held(Lock);
  return waitFor(Held, {&Goal, 1});
}

cudaError_t Scheduler::wait(const StreamRef &Target) {
  Guard Held(Lock);
  return waitFor(Held, goalsOf(Target));
}

cudaError_t Scheduler::waitForAll() {
  Guard Held(Lock);
  std::vector<Milestone> Goals(Busy.size());
  std::ranges::transform(Busy, Goals.begin(), endOf);
  return waitFor(Held, Goals);
}

cudaError_t Scheduler::query(const Milestone &Goal) {
  Guard Held(Lock);
  return queryFor(Held, {&Goal, 1});
}

cudaError_t Scheduler::query(const StreamRef &Target) {
  Guard Held(Lock);
  return queryFor(Held, goalsOf(Target));
}

} // namespace waste::stream
