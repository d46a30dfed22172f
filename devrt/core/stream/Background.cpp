// The scheduler's own threads: the watchdog and the executors.
#include "devrt/core/stream/Scheduler.h"

#include <algorithm>
#include <system_error>
#include <thread>

namespace waste::stream {

constexpr std::chrono::milliseconds Tick(1);

/// How many ticks ready work waits before it runs beside an operation. Two kernels that both work
/// only slow each other down.
static unsigned patienceWith(Operation::Nature Kind, exec::Pace Pace) {
  if (Kind == Operation::Nature::HostFunction || Pace != exec::Pace::Working)
    return 0;
  return Kind == Operation::Nature::MaySpin ? 3 : 250;
}

/// False if the system has no thread to give. The next request tries again.
template <class Function> static bool startThread(Function Body) {
  try {
    std::thread(Body).detach();
    return true;
  } catch (const std::system_error &) {
    return false;
  }
}

unsigned Scheduler::patienceInTicks() const {
  unsigned Ticks = Runs.empty() ? 1 : 0;
  for (const Running *Each : Runs)
    if (!Each->HasPartsRunning)
      Ticks += patienceWith(Each->Work.Kind, Each->Pace);
  return Ticks;
}

bool Scheduler::isOtherWorkMoving(const std::atomic<exec::Pace> *Own) {
  const Guard Held(Lock);
  return bestReady() != nullptr || std::ranges::any_of(Runs, [&](const Running *Each) {
           return &Each->Pace != Own && !Each->HasPartsRunning && Each->Pace != exec::Pace::Stuck;
         });
}

Stream *Scheduler::bestReady() const {
  for (const auto &List : Ready)
    if (!List.empty())
      return List.begin()->second;
  return nullptr;
}

/// 0 if nothing is ready.
uint64_t Scheduler::oldestReadySerial() const {
  uint64_t Oldest = 0;
  for (const auto &List : Ready)
    if (!List.empty() && (Oldest == 0 || List.begin()->first < Oldest))
      Oldest = List.begin()->first;
  return Oldest;
}

void Scheduler::alertWatchdog() {
  if (Watchdog == WatchdogState::Ticking || Exit == ExitState::Abandoned || !bestReady())
    return;
  if (Watchdog == WatchdogState::NotStarted && !startThread([this] { watch(); }))
    return;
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
    TicksWaited = Oldest == Watched ? TicksWaited + 1 : 0;
    Watched = Oldest;
    if (Oldest != 0 && TicksWaited >= patienceInTicks()) {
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
    if (!startThread([this] { execute(); }))
      return;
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
      const bool OthersAreWorking = !Runs.empty() && StartedCount != StartedWithThis;
      const bool WaiterTakesOver = Runs.empty() && WaiterCount != 0;
      if (OthersAreWorking || WaiterTakesOver)
        break;
    }
    ++IdleExecutorCount;
    alertWatchdog();
  }
}

} // namespace waste::stream
