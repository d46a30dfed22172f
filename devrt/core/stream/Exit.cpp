// What becomes of queued work when the process exits or forks.
//
// Work that was never waited for still runs, for its faults and its output. Executors run it while
// the exiting thread looks on, since it might never end. If it stalls, the exit goes on, because a
// static object's destructor may yet end the wait. What is still stalled at the very end is a
// fault.
#include "devrt/core/stream/Scheduler.h"

#include "devrt/base/platform/Process.h"
#include "devrt/base/platform/Threads.h"
#include "devrt/base/report/Log.h"
#include "devrt/base/report/Wording.h"
#include "devrt/core/device/Properties.h"
#include "devrt/core/stream/Order.h"
#include "devrt/engine/exec/Launch.h"

#include <algorithm>
#include <cstdlib>
#include <thread>

namespace waste::stream {

using namespace std::chrono_literals;
using std::chrono::steady_clock;

/// Another thread or process may write what stuck work waits for.
constexpr auto PatienceWithStuckWork = 2s;
/// Nothing tells whether a host function works or waits.
constexpr auto PatienceWithHostFunctions = 10s;
constexpr auto BetweenLooks = 200ms;
constexpr auto LongestSilence = 15s;

static std::atomic<bool> HasQueuedWork = false;

/// exit destroys its thread's variables first. Work that is left may need the JIT, whose static
/// objects go before our exit handler runs.
struct Scheduler::EarlyFinisher {
  ~EarlyFinisher() {
    if (HasQueuedWork)
      get().finishAtExit();
  }

  [[gnu::constructor]] static void giveToMainThread() {
    if (platform::isMainThread())
      static thread_local const EarlyFinisher Finisher;
  }
};

void Scheduler::prepareForExit() {
  HasQueuedWork = true;
  std::atexit([] { get().finishAtExit(); });
  // As on a GPU, a child cannot use the devices. It has none of the threads that ran their work.
  platform::onFork({[] { get().Lock.lock(); }, [] { get().Lock.unlock(); },
                    [] {
                      get().abandon(cudaErrorInitializationError);
                      get().Lock.unlock();
                    }});
}

void Scheduler::abandon(cudaError_t Why) {
  Exit = ExitState::Abandoned;
  for (DeviceState &Device : Devices)
    Device.Sticky = Why;
}

/// Work that is stuck says so again and again, so this takes back what it has said.
void Scheduler::lookForStalls() {
  const steady_clock::time_point Now = steady_clock::now();
  if (Now < LastLook + BetweenLooks)
    return;
  LastLook = Now;
  for (Running *Each : Runs)
    if (Each->Work.Kind != Operation::Nature::HostFunction &&
        Each->Pace.exchange(exec::Pace::Working) != exec::Pace::Stuck)
      Each->StalledSince.reset();
    else if (!Each->StalledSince && Each != Innermost)
      Each->StalledSince = Now;
}

/// Whether there is running work, and none of it can be expected to end.
bool Scheduler::hasStalled() const {
  const auto IsStalled = [&](const Running *Each) {
    const bool IsHostFunction = Each->Work.Kind == Operation::Nature::HostFunction;
    // What the exiting thread was running will never go on.
    return Each == Innermost || Each->HasPartsRunning ||
           LastLook - Each->StalledSince.value_or(LastLook) >=
               (IsHostFunction ? PatienceWithHostFunctions : PatienceWithStuckWork);
  };
  return !Runs.empty() && !bestReady() && std::ranges::all_of(Runs, IsStalled);
}

/// False if work is left. What other threads queue meanwhile is not waited for.
bool Scheduler::finishAtExit() {
  if (Exit == ExitState::Abandoned)
    return false;
  Exit = ExitState::Exiting;
  Guard Held(Lock);
  std::vector<Milestone> Goals;
  std::vector<StepRef> Steps;
  for (int Device = 0; Device < device::count(); ++Device) {
    const Awaited Wanted = awaitedOn(Device);
    Goals.insert(Goals.end(), Wanted.Goals.begin(), Wanted.Goals.end());
    Steps.insert(Steps.end(), Wanted.Steps.begin(), Wanted.Steps.end());
  }
  if (Runs.empty() && !Goals.empty())
    requestExecutor();
  for (steady_clock::time_point NextWarning = steady_clock::now() + LongestSilence;
       !Goals.empty();) {
    if (isReached(Goals.back())) {
      Goals.pop_back();
      continue;
    }
    lookForStalls();
    if (hasStalled())
      break;
    if (steady_clock::now() > NextWarning && !Runs.empty()) {
      report::printWarning("the program has ended, and waits for " + Runs.back()->Work.name());
      NextWarning = steady_clock::time_point::max();
    }
    Held.unlock();
    std::this_thread::sleep_for(200us);
    Held.lock();
  }
  const bool IsIdle = Runs.empty() && !bestReady();
  Held.unlock();
  exec::flushPrintf();
  if (!Steps.empty() && Goals.empty())
    learnEnded(Steps);
  return IsIdle;
}

void Scheduler::reportUnfinished() const {
  size_t Unrun = 0;
  for (const DeviceState &Device : Devices)
    for (const StreamRef &Each : Device.Busy)
      Unrun += std::ranges::count_if(Each->Queue, [](const Stream::Entry &Queued) {
        return Queued.Work->Kind != Operation::Nature::Instant;
      });
  Unrun -= std::min(Unrun, Runs.size());
  for (const Running *Each : Runs) {
    if (!Each->StalledSince)
      continue;
    const Operation &Work = Each->Work;
    std::vector<report::Note> Notes;
    if (Unrun != 0)
      Notes.push_back(
          {{}, "the work behind it never runs: " + report::counted(Unrun, "operation")});
    report::submit({report::Kind::Deadlock, Work.place(),
                    Work.name() + (Work.Kind == Operation::Nature::HostFunction
                                       ? " has not returned long after the program has ended"
                                       : " waits for ever: the program has ended, and nothing is "
                                         "left to end the wait"),
                    "queued here", std::move(Notes), /*GpuReports=*/false});
  }
}

void Scheduler::finishRun() {
  if (!HasQueuedWork)
    return;
  Scheduler &Self = get();
  const auto EndsStalled = [&] {
    if (Self.finishAtExit() || Self.Exit == ExitState::Abandoned)
      return false;
    const Guard Held(Self.Lock);
    return Self.hasStalled();
  };
  // A destructor may only just have ended the wait, which the second look from now will show.
  for (unsigned Looks = 0; EndsStalled(); ++Looks) {
    if (Looks == 2) {
      const Guard Held(Self.Lock);
      Self.reportUnfinished();
      return Self.abandon(cudaErrorCudartUnloading);
    }
    std::this_thread::sleep_for(BetweenLooks);
  }
}

bool Scheduler::settle() {
  if (Exit != ExitState::Alive)
    return finishAtExit();
  waitForEveryDevice();
  return true;
}

} // namespace waste::stream
