// The scheduler's own threads, the watchdog and the executors, and the work left at exit.
#include "devrt/stream/Scheduler.h"

#include "devrt/device/Properties.h"
#include "devrt/exec/Launch.h"
#include "devrt/stream/Order.h"

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <thread>
#include <unistd.h>

namespace waste::stream {

constexpr std::chrono::milliseconds Tick(1);
constexpr std::chrono::seconds LongestWaitAtExit(2);

static std::atomic<bool> HasQueuedWork = false;

/// exit destroys its thread's variables first. Work that is left may need the JIT, whose static
/// objects go before our exit handler runs.
struct Scheduler::EarlyFinisher {
  ~EarlyFinisher() {
    if (HasQueuedWork)
      get().finishAtExit();
  }

  [[gnu::constructor]] static void giveToMainThread() {
    if (gettid() == getpid())
      static thread_local const EarlyFinisher Finisher;
  }
};

/// How many ticks ready work waits before it runs beside an operation of this nature.
static unsigned patienceWith(Operation::Nature Kind) {
  if (Kind == Operation::Nature::HostFunction)
    return 0;
  return Kind == Operation::Nature::MaySpin ? 20 : 1000;
}

unsigned Scheduler::patienceInTicks() const {
  unsigned Ticks = 1;
  for (const StreamRef &Candidate : Busy)
    if (Candidate->IsRunning)
      Ticks += patienceWith(Candidate->Queue.front().Work->Kind);
  return Ticks;
}

Stream *Scheduler::bestReady() const {
  Stream *Best = nullptr;
  for (const StreamRef &Candidate : Busy)
    if (isReady(*Candidate) && goesFirst(*Candidate, Best))
      Best = Candidate.get();
  return Best;
}

/// 0 if nothing is ready.
uint64_t Scheduler::oldestReadySerial() const {
  uint64_t Oldest = 0;
  for (const StreamRef &Candidate : Busy)
    if (isReady(*Candidate) && (Oldest == 0 || Candidate->Queue.front().Serial < Oldest))
      Oldest = Candidate->Queue.front().Serial;
  return Oldest;
}

void Scheduler::alertWatchdog() {
  if (Watchdog == WatchdogState::Ticking || !bestReady())
    return;
  if (Watchdog == WatchdogState::NotStarted) {
    std::thread(&Scheduler::watch, this).detach();
    std::atexit([] { get().finishAtExit(); });
    HasQueuedWork = true;
  }
  Watchdog = WatchdogState::Ticking;
  WatchdogAlert.notify_one();
}

void Scheduler::watch() {
  Guard Held(Lock);
  uint64_t Watched = oldestReadySerial();
  unsigned TicksWaited = 0;
  for (;;) {
    const uint64_t EnqueuedBefore = EnqueuedCount;
    Held.unlock();
    std::this_thread::sleep_for(Tick);
    Held.lock();

    const uint64_t Oldest = oldestReadySerial();
    TicksWaited = Oldest != 0 && Oldest == Watched ? TicksWaited + 1 : 0;
    Watched = Oldest;
    if (TicksWaited >= patienceInTicks()) {
      requestExecutor();
      TicksWaited = 0;
    }
    // Staying awake while the host keeps enqueueing spares each launch a system call.
    if (Oldest == 0 && EnqueuedCount == EnqueuedBefore) {
      Watchdog = WatchdogState::Asleep;
      WatchdogAlert.wait(Held, [&] { return Watchdog == WatchdogState::Ticking; });
      Watched = oldestReadySerial();
    }
  }
}

void Scheduler::requestExecutor() {
  if (IdleExecutorCount == 0) {
    std::thread(&Scheduler::execute, this).detach();
    ++IdleExecutorCount;
  }
  IsExecutorRequested = true;
  ExecutorRequest.notify_one();
}

void Scheduler::execute() {
  Guard Held(Lock);
  for (;;) {
    ExecutorRequest.wait(Held, [&] { return IsExecutorRequested; });
    IsExecutorRequested = false;
    --IdleExecutorCount;
    while (Stream *Next = bestReady()) {
      const uint64_t StartedWithThis = StartedCount + 1;
      runFront(Held, *Next);
      const bool OthersAreWorking = RunningCount != 0 && StartedCount != StartedWithThis;
      const bool WaiterTakesOver = RunningCount == 0 && WaiterCount != 0;
      if (OthersAreWorking || WaiterTakesOver)
        break;
    }
    ++IdleExecutorCount;
    alertWatchdog();
  }
}

/// Work that was never waited for still runs, for its faults and its output. It stops at the first
/// host function, whose data may be gone. Executors run it, since it might never end.
bool Scheduler::finishAtExit() {
  Guard Held(Lock);
  if (Exit == ExitState::Abandoned)
    return false;
  Exit = ExitState::Finishing;
  if (RunningCount == 0 && !Busy.empty())
    requestExecutor();
  const bool IsIdle = Progress.wait_for(Held, LongestWaitAtExit, [&] { return Busy.empty(); });
  Exit = IsIdle ? ExitState::Finished : ExitState::Abandoned;
  if (!IsIdle)
    for (Errors &Device : DeviceErrors)
      Device.Sticky = cudaErrorCudartUnloading;
  Held.unlock();
  exec::flushPrintf();
  if (isOrderChecked())
    for (int Device = 0; Device < device::count(); ++Device)
      learnEnded(lastStepsOfDevice(Device));
  return IsIdle;
}

bool Scheduler::settle() {
  Guard Held(Lock);
  const bool IsExiting = Exit != ExitState::Alive;
  Held.unlock();
  if (IsExiting)
    return finishAtExit();
  waitForEveryDevice();
  return true;
}

} // namespace waste::stream
