// Decides when, and on which thread, queued work runs.
//
// Enqueueing runs nothing. A thread that synchronizes runs the work that it is waiting for, and
// only that, so a launch costs no thread switch and a missing synchronization shows as it does on a
// GPU.
//
// Hosts that poll or sleep never synchronize, and running work may wait for work of another stream.
// So a watchdog looks each millisecond at the oldest operation that is ready to run, and hands it
// to an executor thread once it has waited too long. Running work of any kind delays that only for
// a bounded time, so all that is ready comes to run, side by side if it must. The executor carries
// on until another thread takes over. With no ready work the watchdog sleeps until it is woken.
//
// The front entry of a busy stream is running, or in a ready list, or among the followers of the
// stream that it waits for. So no step has to look at all the streams.
#pragma once

#include "devrt/core/stream/Stream.h"

#include <array>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <span>

namespace waste::stream {

/// One of a list of operations that are queued together, on streams that only the list uses.
struct LaneWork {
  OperationRef Work;
  size_t Lane;
  std::vector<size_t> After; ///< Earlier ones of the list, in increasing order.
};

/// Knows nothing of stream capture, so most work comes here through Submit.h.
///
/// Safe from many threads. Functions that wait return the device's error, and flush device printf.
class Scheduler {
public:
  /// As on a GPU, a host that runs further ahead than this many operations is held up.
  static constexpr size_t LongestQueue = size_t{1} << 14;

  static Scheduler &get();

  void enqueue(const StreamRef &Target, OperationRef Work);
  cudaError_t enqueueAndWait(const StreamRef &Target, OperationRef Work);
  /// For work that takes a microsecond or so and cannot fail: runs it on the spot, while no other
  /// can start. Nothing, and no work done, if its device has other work or the work is watched.
  std::optional<cudaError_t> runIfIdle(const Stream &Target, Operation &Work, bool HostWaits);
  /// The first and the last of the list go to Target, and the first also waits for After.
  Milestone enqueue(const StreamRef &Target, std::span<const LaneWork> List,
                    std::span<const StreamRef> Lanes, std::vector<Milestone> After);
  /// For a running operation: runs the list, whose last must follow all the others, as part of it.
  cudaError_t runAsPart(std::span<const LaneWork> List, std::span<const StreamRef> Lanes);
  /// Runs Work once all that the device has been given so far has ended.
  void afterQueuedWork(int Ordinal, OperationRef Work);

  /// Unlike a wait, this tells the program nothing.
  void holdUpUntil(const Milestone &Goal);
  cudaError_t wait(const Milestone &Goal);
  cudaError_t wait(const StreamRef &Target);
  cudaError_t waitForAll(device::Context &Own);
  /// For all its contexts.
  cudaError_t waitForAll(int Device);
  void waitForEveryDevice();

  /// These give cudaErrorNotReady where wait would have had work to do.
  cudaError_t query(const Milestone &Goal);
  cudaError_t query(const StreamRef &Target);

  /// Whether any work but that which shows its pace at Own is ready to run, or runs and is not
  /// stuck.
  bool isOtherWorkMoving(const std::atomic<exec::Pace> *Own);

  /// Until then, the work of a device that has a fault is skipped.
  void clearFault(int Device);

  /// Finishes all work, before its code is unloaded. False if some of it cannot be finished, since
  /// the process is exiting or is a fork.
  bool settle();
  /// For the very end of the process. Reports the work that will never end.
  static void finishRun();

private:
  using Guard = std::unique_lock<std::mutex>;

  struct DeviceState {
    explicit DeviceState(device::Device &Own) : Sticky(Own.Fault) {}

    std::atomic<cudaError_t> &Sticky;
    cudaError_t Pending = cudaSuccess; ///< The next wait returns it.
    std::vector<StreamRef> Busy;       ///< The streams that have work.
    StreamRef Chores;                  ///< For afterQueuedWork.
  };

  struct Running {
    const Operation &Work;
    int Device;
    Running *Outer; ///< The one that this is a part of, on the same thread.
    uint64_t StartedBefore;
    size_t RunningBefore;
    std::atomic<exec::Pace> Pace = exec::Pace::Working;
    std::atomic<bool> IsCalledOff = false;
    bool HasPartsRunning = false;
    std::optional<std::chrono::steady_clock::time_point> StalledSince{}; ///< Kept only at exit.
  };

  /// What a thread waits for, and what the host then knows to have ended.
  struct Awaited {
    int Device;
    std::vector<Milestone> Goals;
    std::vector<StepRef> Steps{};
  };

  Scheduler();

  // Queues.
  static Milestone endOf(const StreamRef &Target);
  static bool isReached(const Milestone &Goal);
  static int levelOf(const Stream &Target);
  static void remove(std::vector<StreamRef> &List, Stream &Old, size_t Stream::*Place);
  static void addImplicitGoals(const Stream &Target, std::vector<Milestone> &Goals);
  static void noteImplicitOrder(const StreamRef &Target);
  void push(const StreamRef &Target, OperationRef Work, std::vector<Milestone> After,
            bool IsPart = false);
  void examineFront(Stream &Source);
  void popFront(Stream &Source);
  void runFront(Guard &Held, Stream &Source);
  void holdUpIfLong(Guard &Held, const StreamRef &Target);

  // Threads that synchronize.
  void runUntil(Guard &Held, const Milestone &Goal);
  void runUntilAll(Guard &Held, std::span<const Milestone> Goals);
  static Awaited awaitedFor(const Milestone &Goal);
  static Awaited awaitedFor(const StreamRef &Target);
  Awaited awaitedOn(int Device, std::optional<uint64_t> OnlyFamily = std::nullopt) const;
  cudaError_t waitFor(Guard &Held, const Awaited &Wanted);
  cudaError_t notReady(Guard &Held);
  cudaError_t finishWaiting(Guard &Held, const Awaited &Wanted);

  // Background threads.
  Stream *bestReady() const;
  uint64_t oldestReadySerial() const;
  unsigned patienceInTicks() const;
  void alertWatchdog();
  void requestExecutor();
  void watch();
  void execute();

  // The end of the process.
  struct EarlyFinisher;
  void prepareForExit();
  void lookForStalls();
  bool hasStalled() const;
  bool finishAtExit();
  void reportUnfinished() const;
  void abandon(cudaError_t Why);

  friend std::atomic<exec::Pace> *paceOfRunning();
  friend const std::atomic<bool> *callOffOfRunning();
  friend bool ifRunningAlone(const std::function<void()> &Body);
  static thread_local Running *Innermost;

  std::vector<DeviceState> Devices;

  std::mutex Lock;
  /// A list for each priority, the greatest first.
  std::array<Stream::ReadyList, Stream::LeastPriority - Stream::GreatestPriority + 1> Ready;
  std::vector<Running *> Runs;
  uint64_t EnqueuedCount = 0, StartedCount = 0;
  unsigned WaiterCount = 0;
  std::condition_variable Progress;

  enum class WatchdogState : uint8_t { NotStarted, Asleep, Ticking };
  WatchdogState Watchdog = WatchdogState::NotStarted;
  std::condition_variable WatchdogAlert;
  unsigned IdleExecutorCount = 0;
  bool IsExecutorRequested = false;
  std::condition_variable ExecutorRequest;

  enum class ExitState : uint8_t { Alive, Exiting, Abandoned };
  std::atomic<ExitState> Exit = ExitState::Alive;
  std::chrono::steady_clock::time_point LastLook;
};

} // namespace waste::stream
