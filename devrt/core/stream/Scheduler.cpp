// The queues, and the threads that synchronize. Background.cpp has the scheduler's own threads.
#include "devrt/core/stream/Scheduler.h"

#include "devrt/core/device/Properties.h"
#include "devrt/core/stream/Order.h"
#include "devrt/engine/exec/Launch.h"
#include "devrt/memory/Memory.h"
#include "devrt/observers/profile/Timeline.h"

#include <algorithm>
#include <queue>
#include <thread>
#include <utility>

namespace waste::stream {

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

static std::vector<Milestone> milestonesOf(const LaneWork &Next, std::span<const Milestone> Done) {
  std::vector<Milestone> After;
  After.reserve(Next.After.size());
  for (const size_t Earlier : Next.After)
    After.push_back(Done[Earlier]);
  return After;
}

constinit thread_local Scheduler::Running *Scheduler::Innermost = nullptr;

std::atomic<exec::Pace> *paceOfRunning() {
  return Scheduler::Innermost ? &Scheduler::Innermost->Pace : nullptr;
}

bool ifRunningAlone(const std::function<void()> &Body) {
  const Scheduler::Running *Own = Scheduler::Innermost;
  if (!Own)
    return false;
  size_t Enclosing = 0;
  for (const Scheduler::Running *Each = Own->Outer; Each; Each = Each->Outer)
    ++Enclosing;
  Scheduler &Self = Scheduler::get();
  const Scheduler::Guard Held(Self.Lock);
  if (Own->RunningBefore != Enclosing || Self.StartedCount != Own->StartedBefore + 1)
    return false;
  Body();
  return true;
}

const std::atomic<bool> *callOffOfRunning() {
  return Scheduler::Innermost ? &Scheduler::Innermost->IsCalledOff : nullptr;
}

Scheduler &Scheduler::get() {
  static Scheduler &TheScheduler = *new Scheduler;
  return TheScheduler;
}

Scheduler::Scheduler() {
  for (int Ordinal = 0; Ordinal < device::count(); ++Ordinal)
    Devices.emplace_back(device::Device::at(Ordinal));
}

void Scheduler::clearFault(int Device) {
  if (Exit != ExitState::Abandoned)
    Devices[Device].Sticky = cudaSuccess;
}

Milestone Scheduler::endOf(const StreamRef &Target) {
  return {Target, Target->Completed + Target->Queue.size(),
          Target->Queue.empty() ? nullptr : Target->Queue.back().Step};
}

bool Scheduler::isReached(const Milestone &Goal) { return Goal.Owner->Completed >= Goal.Count; }

int Scheduler::levelOf(const Stream &Target) { return Target.Priority - Stream::GreatestPriority; }

void Scheduler::remove(std::vector<StreamRef> &List, Stream &Old, size_t Stream::*Place) {
  const size_t Index = Old.*Place;
  (*List.back()).*Place = Index;
  Old.*Place = SIZE_MAX;
  std::swap(List[Index], List.back());
  List.pop_back();
}

void Scheduler::addImplicitGoals(const Stream &Target, std::vector<Milestone> &Goals) {
  for (const StreamRef &Other : Target.Unjoined)
    Goals.push_back(endOf(Other));
  if (Target.Ordering == Stream::Mode::Blocking && !Target.Legacy->Queue.empty())
    Goals.push_back(endOf(Target.Legacy));
}

void Scheduler::noteImplicitOrder(const StreamRef &Target) {
  for (const StreamRef &Joined : Target->Unjoined)
    Joined->PlaceAmongUnjoined = SIZE_MAX;
  Target->Unjoined.clear();
  if (Target->Ordering == Stream::Mode::Blocking && Target->PlaceAmongUnjoined == SIZE_MAX) {
    Target->PlaceAmongUnjoined = Target->Legacy->Unjoined.size();
    Target->Legacy->Unjoined.push_back(Target);
  }
}

void Scheduler::push(const StreamRef &Target, OperationRef Work, std::vector<Milestone> After,
                     bool IsPart) {
  if (EnqueuedCount == 0)
    prepareForExit();
  Work->addPrerequisites(After);
  StepRef Step;
  if (isOrderChecked())
    Step = IsPart ? OrderedStep::partOfRunning(*Work) : OrderedStep::queue(*Work, *Target, After);
  addImplicitGoals(*Target, After);
  noteImplicitOrder(Target);
  Work->onQueued(Target, Target->Completed + Target->Queue.size() + 1, Step);
  Target->Queue.push_back({std::move(Work), std::move(After), ++EnqueuedCount, std::move(Step)});
  if (Target->Queue.size() == 1) {
    std::vector<StreamRef> &Busy = Devices[Target->Device].Busy;
    Target->PlaceAmongBusy = Busy.size();
    Busy.push_back(Target);
    examineFront(*Target);
  }
}

void Scheduler::examineFront(Stream &Source) {
  const Stream::Entry &Front = Source.Queue.front();
  for (; Source.Met < Front.After.size(); ++Source.Met)
    if (const Milestone &Next = Front.After[Source.Met]; !isReached(Next)) {
      Next.Owner->Followers.emplace(Next.Count, &Source);
      return;
    }
  Source.ReadyLevel = levelOf(Source);
  Stream::ReadyList &List = Ready[Source.ReadyLevel];
  if (Source.SpareNode)
    Source.SpareNode.key() = Front.Serial;
  Source.PlaceAmongReady = Source.SpareNode ? List.insert(List.end(), std::move(Source.SpareNode))
                                            : List.emplace(Front.Serial, &Source).first;
}

/// Source may be gone afterwards.
void Scheduler::popFront(Stream &Source) {
  ++Source.Completed;
  Source.Met = 0;
  Source.Queue.pop_front();
  while (!Source.Followers.empty() && Source.Followers.begin()->first <= Source.Completed)
    examineFront(*Source.Followers.extract(Source.Followers.begin()).mapped());
  if (!Source.Queue.empty())
    return examineFront(Source);
  DeviceState &Device = Devices[Source.Device];
  if (Source.PlaceAmongUnjoined != SIZE_MAX)
    remove(Source.Legacy->Unjoined, Source, &Stream::PlaceAmongUnjoined);
  remove(Device.Busy, Source, &Stream::PlaceAmongBusy);
}

void Scheduler::runFront(Guard &Held, Stream &Source) {
  const Stream::Entry &Front = Source.Queue.front();
  Source.SpareNode = Ready[std::exchange(Source.ReadyLevel, -1)].extract(Source.PlaceAmongReady);
  Running Own{*Front.Work, Source.Device, Innermost, StartedCount, Runs.size()};
  Innermost = &Own;
  Runs.push_back(&Own);
  ++StartedCount;
  alertWatchdog();

  DeviceState &Device = Devices[Source.Device];
  Operation::Result Outcome;
  Held.unlock();
  const cudaError_t Fault = Device.Sticky;
  if (const device::Scope OnItsDevice(Source.Device); Fault == cudaSuccess)
    Outcome = runAndRecord(*Front.Work, Front.Step, Source);
  else if (Exit != ExitState::Abandoned)
    Front.Work->skip(Fault);
  Held.lock();

  if (Outcome.IsSticky && Device.Sticky == cudaSuccess) {
    Device.Sticky = Outcome.Error;
    for (Running *Other : Runs)
      if (Other->Device == Source.Device)
        Other->IsCalledOff = true;
  } else if (!Outcome.IsSticky && Device.Pending == cudaSuccess) {
    Device.Pending = Outcome.Error;
  }
  if (Source.FirstError == cudaSuccess)
    Source.FirstError = Fault != cudaSuccess ? Fault : Outcome.Error;
  std::erase(Runs, &Own);
  Innermost = Own.Outer;
  popFront(Source);
  if (WaiterCount != 0)
    Progress.notify_all();
}

/// Where another thread runs what it needs, it waits, and leaves the rest to the watchdog.
void Scheduler::runUntil(Guard &Held, const Milestone &Goal) {
  std::vector<Milestone> Detours;
  while (Exit != ExitState::Abandoned && !isReached(Goal)) {
    while (!Detours.empty() && isReached(Detours.back()))
      Detours.pop_back();
    Stream &Needed = *(Detours.empty() ? Goal : Detours.back()).Owner;
    if (Needed.ReadyLevel >= 0) {
      runFront(Held, Needed);
    } else if (const auto &After = Needed.Queue.front().After; Needed.Met < After.size()) {
      Detours.push_back(After[Needed.Met]);
    } else {
      alertWatchdog();
      ++WaiterCount;
      Progress.wait(Held);
      --WaiterCount;
    }
  }
  alertWatchdog();
}

/// Takes the streams' operations by priority, and then in the order of their queueing.
void Scheduler::runUntilAll(Guard &Held, std::span<const Milestone> Goals) {
  if (Goals.size() == 1)
    return runUntil(Held, Goals.front());
  using Turn = std::tuple<int, uint64_t, uint64_t, const Milestone *>;
  std::priority_queue<Turn, std::vector<Turn>, std::greater<>> Turns;
  const auto AddTurn = [&](const Milestone &Goal) {
    if (const Stream &Owner = *Goal.Owner; !isReached(Goal))
      Turns.emplace(levelOf(Owner), Owner.Queue.front().Serial, Owner.Completed + 1, &Goal);
  };
  std::ranges::for_each(Goals, AddTurn);
  while (!Turns.empty() && Exit != ExitState::Abandoned) {
    const auto [Level, Serial, Count, Goal] = Turns.top();
    Turns.pop();
    runUntil(Held, {Goal->Owner, Count});
    AddTurn(*Goal);
  }
}

Scheduler::Awaited Scheduler::awaitedFor(const Milestone &Goal) {
  Awaited Wanted{Goal.Owner->Device, {Goal}};
  if (Goal.Step)
    Wanted.Steps = {Goal.Step};
  return Wanted;
}

Scheduler::Awaited Scheduler::awaitedFor(const StreamRef &Target) {
  Awaited Wanted{Target->Device, {endOf(Target)}};
  addImplicitGoals(*Target, Wanted.Goals);
  if (isOrderChecked())
    Wanted.Steps = lastStepsFor(*Target);
  return Wanted;
}

Scheduler::Awaited Scheduler::awaitedOn(int Device, std::optional<uint64_t> OnlyFamily) const {
  const DeviceState &State = Devices[Device];
  Awaited Wanted{Device, {}};
  bool AreOthersBusy = false;
  for (const StreamRef &Each : State.Busy) {
    if (Each->Ordering == Stream::Mode::Lane || Each == State.Chores)
      continue;
    if (OnlyFamily && Each->family() != OnlyFamily)
      AreOthersBusy = true;
    else
      Wanted.Goals.push_back(endOf(Each));
  }
  // Chores wait for the work of every context.
  if (State.Chores && !State.Chores->Queue.empty() && !AreOthersBusy)
    Wanted.Goals.push_back(endOf(State.Chores));
  if (isOrderChecked())
    Wanted.Steps = lastStepsOfDevice(Device, OnlyFamily);
  return Wanted;
}

cudaError_t Scheduler::finishWaiting(Guard &Held, const Awaited &Wanted) {
  DeviceState &Device = Devices[Wanted.Device];
  const cudaError_t Pending = std::exchange(Device.Pending, cudaSuccess);
  Held.unlock();
  if (Exit == ExitState::Abandoned)
    return Device.Sticky;
  exec::flushPrintf();
  memory::verifyPadding();
  if (!Wanted.Steps.empty())
    learnEnded(Wanted.Steps);
  const cudaError_t Sticky = Device.Sticky;
  return Sticky != cudaSuccess ? Sticky : Pending;
}

cudaError_t Scheduler::waitFor(Guard &Held, const Awaited &Wanted) {
  runUntilAll(Held, Wanted.Goals);
  return finishWaiting(Held, Wanted);
}

/// A host that polls will not run the work itself, and must not keep a CPU from those who do.
cudaError_t Scheduler::notReady(Guard &Held) {
  if (Runs.empty())
    requestExecutor();
  Held.unlock();
  std::this_thread::yield();
  return cudaErrorNotReady;
}

void Scheduler::holdUpIfLong(Guard &Held, const StreamRef &Target) {
  if (const size_t Length = Target->Queue.size(); Length > LongestQueue)
    runUntil(Held, {Target, Target->Completed + Length - LongestQueue / 2});
  alertWatchdog();
}

void Scheduler::enqueue(const StreamRef &Target, OperationRef Work) {
  const bool IsInstant = Work->Kind == Operation::Nature::Instant;
  Guard Held(Lock);
  push(Target, std::move(Work), {});
  if (IsInstant && Target->Queue.size() == 1 && Target->ReadyLevel >= 0)
    runFront(Held, *Target);
  holdUpIfLong(Held, Target);
}

cudaError_t Scheduler::enqueueAndWait(const StreamRef &Target, OperationRef Work) {
  Guard Held(Lock);
  push(Target, std::move(Work), {});
  return waitFor(Held, awaitedFor(endOf(Target)));
}

std::optional<cudaError_t> Scheduler::runIfIdle(const Stream &Target, Operation &Work,
                                                bool HostWaits) {
  if (isOrderChecked() || profile::keepsTimeline())
    return std::nullopt;
  Guard Held(Lock);
  const DeviceState &Device = Devices[Target.Device];
  // The first work must be queued, which prepares for exit and fork.
  if (EnqueuedCount == 0 || !Device.Busy.empty() || Device.Sticky != cudaSuccess)
    return std::nullopt;
  ++StartedCount;
  Work.run();
  return HostWaits ? finishWaiting(Held, {Target.Device, {}}) : cudaSuccess;
}

Milestone Scheduler::enqueue(const StreamRef &Target, std::span<const LaneWork> List,
                             std::span<const StreamRef> Lanes, std::vector<Milestone> After) {
  std::vector<Milestone> Done;
  Done.reserve(List.size());
  Guard Held(Lock);
  push(Target, List.front().Work, std::move(After));
  Done.push_back(endOf(Target));
  for (const LaneWork &Next : List.subspan(1)) {
    const StreamRef &Lane = &Next == &List.back() ? Target : Lanes[Next.Lane];
    push(Lane, Next.Work, milestonesOf(Next, Done));
    Done.push_back(endOf(Lane));
  }
  holdUpIfLong(Held, Target);
  return Done.back();
}

cudaError_t Scheduler::runAsPart(std::span<const LaneWork> List, std::span<const StreamRef> Lanes) {
  std::vector<Milestone> Done;
  Done.reserve(List.size());
  Guard Held(Lock);
  for (const LaneWork &Next : List) {
    push(Lanes[Next.Lane], Next.Work, milestonesOf(Next, Done), /*IsPart=*/true);
    Done.push_back(endOf(Lanes[Next.Lane]));
  }
  Innermost->HasPartsRunning = true;
  runUntil(Held, Done.back());
  Innermost->HasPartsRunning = false;
  const auto Failed = std::ranges::find_if(Lanes, &Stream::FirstError);
  return Failed != Lanes.end() ? (*Failed)->FirstError : Devices[Innermost->Device].Sticky.load();
}

void Scheduler::afterQueuedWork(int Ordinal, OperationRef Work) {
  Guard Held(Lock);
  DeviceState &Device = Devices[Ordinal];
  if (Device.Busy.empty()) {
    Held.unlock();
    Work->run();
    return;
  }
  if (const device::Scope There(Ordinal); !Device.Chores)
    Device.Chores = std::make_shared<Stream>(Stream::Mode::NonBlocking, "the runtime's own stream");
  std::vector<Milestone> After;
  After.reserve(Device.Busy.size());
  for (const StreamRef &Each : Device.Busy)
    if (Each->Ordering != Stream::Mode::Lane)
      After.push_back(endOf(Each));
  push(Device.Chores, std::move(Work), std::move(After));
  holdUpIfLong(Held, Device.Chores);
}

void Scheduler::holdUpUntil(const Milestone &Goal) {
  Guard Held(Lock);
  runUntil(Held, Goal);
}

cudaError_t Scheduler::wait(const Milestone &Goal) {
  Guard Held(Lock);
  return waitFor(Held, awaitedFor(Goal));
}

cudaError_t Scheduler::wait(const StreamRef &Target) {
  Guard Held(Lock);
  return waitFor(Held, awaitedFor(Target));
}

cudaError_t Scheduler::waitForAll(device::Context &Own) {
  const uint64_t Family = legacyStream(Own)->family();
  Guard Held(Lock);
  return waitFor(Held, awaitedOn(Own.Device, Family));
}

cudaError_t Scheduler::waitForAll(int Device) {
  Guard Held(Lock);
  return waitFor(Held, awaitedOn(Device));
}

void Scheduler::waitForEveryDevice() {
  for (int Device = 0; Device < device::count(); ++Device)
    waitForAll(Device);
}

cudaError_t Scheduler::query(const Milestone &Goal) {
  Guard Held(Lock);
  return isReached(Goal) ? finishWaiting(Held, awaitedFor(Goal)) : notReady(Held);
}

cudaError_t Scheduler::query(const StreamRef &Target) {
  Guard Held(Lock);
  std::vector<Milestone> Implicit;
  if (Target->Queue.empty())
    addImplicitGoals(*Target, Implicit);
  return Target->Queue.empty() && Implicit.empty() ? finishWaiting(Held, awaitedFor(Target))
                                                   : notReady(Held);
}

} // namespace waste::stream
