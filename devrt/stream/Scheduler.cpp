// The queues, and the threads that synchronize. Background.cpp has the scheduler's own threads.
#include "devrt/stream/Scheduler.h"

#include "devrt/device/Properties.h"
#include "devrt/exec/Launch.h"
#include "devrt/memory/Memory.h"
#include "devrt/profile/Timeline.h"
#include "devrt/stream/Order.h"

#include <algorithm>
#include <thread>
#include <utility>

namespace waste::stream {

/// As on a GPU, a host that runs too far ahead is held up.
constexpr size_t LongestQueue = size_t{1} << 14;

static Operation::Result runAndRecord(Operation &Work, const StepRef &Step, const Stream &Source) {
  if (!profile::keepsTimeline() || Work.Kind == Operation::Nature::Instant)
    return OrderedStep::run(Work, Step);
  std::string Track = Source.Name;
  if (device::count() > 1)
    Track += " of device " + std::to_string(Source.Device);
  const profile::SpanId Span = profile::beginSpan(Track, Work.name(), profile::Category::Stream);
  const Operation::Result Outcome = OrderedStep::run(Work, Step);
  profile::endSpan(Span);
  return Outcome;
}

Scheduler &Scheduler::get() {
  static Scheduler &TheScheduler = *new Scheduler;
  return TheScheduler;
}

Scheduler::Scheduler() : DeviceErrors(device::count()) {}

cudaError_t Scheduler::fault() const { return DeviceErrors[device::current()].Sticky; }

void Scheduler::clearFault() { DeviceErrors[device::current()].Sticky = cudaSuccess; }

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
  return !Rival || std::pair(Candidate.Priority.load(), Candidate.Queue.front().Serial) <
                       std::pair(Rival->Priority.load(), Rival->Queue.front().Serial);
}

void Scheduler::addImplicitGoals(const Stream &Target, std::vector<Milestone> &Goals) const {
  for (const StreamRef &Other : Busy)
    if (Target.follows(*Other))
      Goals.push_back(endOf(Other));
}

Milestone Scheduler::push(const StreamRef &Target, OperationRef Work, std::vector<Milestone> After,
                          uint64_t Lane) {
  Work->addPrerequisites(After);
  StepRef Step = isOrderChecked() ? OrderedStep::queue(*Work, *Target, After, Lane) : nullptr;
  addImplicitGoals(*Target, After);
  if (Target->Queue.empty())
    Busy.push_back(Target);
  Milestone Done{Target, Target->Completed + Target->Queue.size() + 1, Step};
  Work->onQueued(Done);
  Target->Queue.push_back({std::move(Work), std::move(After), ++EnqueuedCount, std::move(Step)});
  return Done;
}

void Scheduler::runFront(Guard &Held, Stream &Source) {
  Stream::Entry &Front = Source.Queue.front();
  if (Exit == ExitState::Finishing && Front.Work->Kind == Operation::Nature::HostFunction)
    Exit = ExitState::Discarding;
  const bool IsDiscarded = Exit == ExitState::Discarding || Exit == ExitState::Abandoned;
  Source.IsRunning = true;
  ++RunningCount;
  ++StartedCount;
  alertWatchdog();

  Errors &Device = DeviceErrors[Source.Device];
  Operation::Result Outcome;
  if (!IsDiscarded) {
    Held.unlock();
    if (const cudaError_t Error = Device.Sticky; Error == cudaSuccess)
      Outcome = runAndRecord(*Front.Work, Front.Step, Source);
    else
      Front.Work->skip(Error);
    Held.lock();
  }

  if (Outcome.IsSticky && Device.Sticky == cudaSuccess)
    Device.Sticky = Outcome.Error;
  else if (!Outcome.IsSticky && Device.Pending == cudaSuccess)
    Device.Pending = Outcome.Error;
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

Scheduler::Awaited Scheduler::awaitedFor(const Milestone &Goal) {
  Awaited Wanted{Goal.Owner->Device, {Goal}};
  if (Goal.Step)
    Wanted.Steps = {Goal.Step};
  return Wanted;
}

Scheduler::Awaited Scheduler::awaitedFor(const StreamRef &Target) const {
  Awaited Wanted{Target->Device, {endOf(Target)}};
  addImplicitGoals(*Target, Wanted.Goals);
  if (isOrderChecked())
    Wanted.Steps = lastStepsFor(*Target);
  return Wanted;
}

Scheduler::Awaited Scheduler::awaitedOn(int Device) const {
  Awaited Wanted{Device, {}};
  for (const StreamRef &Each : Busy)
    if (Each->Device == Device)
      Wanted.Goals.push_back(endOf(Each));
  if (isOrderChecked())
    Wanted.Steps = lastStepsOfDevice(Device);
  return Wanted;
}

cudaError_t Scheduler::finishWaiting(Guard &Held, const Awaited &Wanted) {
  Errors &Device = DeviceErrors[Wanted.Device];
  const cudaError_t Pending = std::exchange(Device.Pending, cudaSuccess);
  Held.unlock();
  exec::flushPrintf();
  memory::verifyPadding();
  if (!Wanted.Steps.empty())
    learnEnded(Wanted.Steps);
  const cudaError_t Sticky = Device.Sticky;
  return Sticky != cudaSuccess ? Sticky : Pending;
}

cudaError_t Scheduler::waitFor(Guard &Held, const Awaited &Wanted) {
  runUntil(Held, Wanted.Goals);
  return finishWaiting(Held, Wanted);
}

cudaError_t Scheduler::queryFor(Guard &Held, const Awaited &Wanted) {
  if (std::ranges::all_of(Wanted.Goals, isReached))
    return finishWaiting(Held, Wanted);
  // A host that polls will not run the work itself, and must not keep a CPU from those who do.
  if (RunningCount == 0)
    requestExecutor();
  Held.unlock();
  std::this_thread::yield();
  return cudaErrorNotReady;
}

Milestone Scheduler::enqueue(const StreamRef &Target, OperationRef Work,
                             std::vector<Milestone> After, uint64_t Lane) {
  const bool IsInstant = Work->Kind == Operation::Nature::Instant;
  Guard Held(Lock);
  Milestone Done = push(Target, std::move(Work), std::move(After), Lane);
  if (IsInstant && Target->Queue.size() == 1 && isReady(*Target)) {
    runFront(Held, *Target);
  } else if (Target->Queue.size() > LongestQueue) {
    const Milestone HalfWay{Target, Done.Count - LongestQueue / 2};
    runUntil(Held, {&HalfWay, 1});
  }
  alertWatchdog();
  return Done;
}

cudaError_t Scheduler::enqueueAndWait(const StreamRef &Target, OperationRef Work) {
  Guard Held(Lock);
  return waitFor(Held, awaitedFor(push(Target, std::move(Work), {}, 0)));
}

cudaError_t Scheduler::wait(const Milestone &Goal) {
  Guard Held(Lock);
  return waitFor(Held, awaitedFor(Goal));
}

cudaError_t Scheduler::wait(const StreamRef &Target) {
  Guard Held(Lock);
  return waitFor(Held, awaitedFor(Target));
}

cudaError_t Scheduler::waitForAll() {
  Guard Held(Lock);
  return waitFor(Held, awaitedOn(device::current()));
}

void Scheduler::waitForEveryDevice() {
  for (int Device = 0; Device < device::count(); ++Device) {
    Guard Held(Lock);
    waitFor(Held, awaitedOn(Device));
  }
}

cudaError_t Scheduler::query(const Milestone &Goal) {
  Guard Held(Lock);
  return queryFor(Held, awaitedFor(Goal));
}

cudaError_t Scheduler::query(const StreamRef &Target) {
  Guard Held(Lock);
  return queryFor(Held, awaitedFor(Target));
}

} // namespace waste::stream
