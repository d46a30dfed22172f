// Decides when, and on which thread, queued work runs.
//
// Enqueueing runs nothing. A thread that synchronizes runs the work that it is waiting for, and
// only that, so a launch costs no thread switch and a missing synchronization shows as it does on a
// GPU.
//
// Hosts that poll or sleep never synchronize, and running work may block on work of another stream.
// So a watchdog looks each millisecond at the oldest operation that is ready to run, and hands it
// to an executor thread once it has waited too long: a tick if nothing runs or only host functions
// do, and far longer beside a kernel, which it would slow down. The executor carries on until
// another thread takes over. With no ready work the watchdog sleeps until it is woken.
#pragma once

#include "devrt/stream/Stream.h"

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <span>

namespace waste::stream {

/// Knows nothing of stream capture, so most work comes here through Submit.h.
///
/// Safe from many threads. Functions that wait return the device's error, and flush device printf.
class Scheduler {
public:
  static Scheduler &get();

  /// For Lane, see OrderedStep::queue.
  Milestone enqueue(const StreamRef &Target, OperationRef Work, std::vector<Milestone> After = {},
                    uint64_t Lane = 0);
  cudaError_t enqueueAndWait(const StreamRef &Target, OperationRef Work);

  cudaError_t wait(const Milestone &Goal);
  cudaError_t wait(const StreamRef &Target);
  /// For all work of the calling thread's device.
  cudaError_t waitForAll();
  void waitForEveryDevice();

  /// These give cudaErrorNotReady where wait would have had work to do.
  cudaError_t query(const Milestone &Goal);
  cudaError_t query(const StreamRef &Target);

  /// The sticky error of the calling thread's device, whose work is skipped until it is cleared.
  cudaError_t fault() const;
  void clearFault();

  /// Finishes all work, before its code is unloaded. False if the process is exiting and some of it
  /// is still running.
  bool settle();

private:
  using Guard = std::unique_lock<std::mutex>;

  struct Errors {
    std::atomic<cudaError_t> Sticky = cudaSuccess;
    cudaError_t Pending = cudaSuccess; ///< The next wait returns it.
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
  static Stream *blockerOf(const Stream &Waiting);
  static bool isReady(const Stream &Candidate);
  static bool goesFirst(const Stream &Candidate, const Stream *Rival);
  void addImplicitGoals(const Stream &Target, std::vector<Milestone> &Goals) const;
  Milestone push(const StreamRef &Target, OperationRef Work, std::vector<Milestone> After,
                 uint64_t Lane);
  void runFront(Guard &Held, Stream &Source);

  // Threads that synchronize.
  static Stream *nextTowards(std::span<const Milestone> Goals);
  void runUntil(Guard &Held, std::span<const Milestone> Goals);
  static Awaited awaitedFor(const Milestone &Goal);
  Awaited awaitedFor(const StreamRef &Target) const;
  Awaited awaitedOn(int Device) const;
  cudaError_t waitFor(Guard &Held, const Awaited &Wanted);
  cudaError_t queryFor(Guard &Held, const Awaited &Wanted);
  cudaError_t finishWaiting(Guard &Held, const Awaited &Wanted);

  // Background threads.
  Stream *bestReady() const;
  uint64_t oldestReadySerial() const;
  unsigned patienceInTicks() const;
  void alertWatchdog();
  void requestExecutor();
  void watch();
  void execute();
  bool finishAtExit();
  struct EarlyFinisher;

  std::vector<Errors> DeviceErrors;

  std::mutex Lock;
  std::vector<StreamRef> Busy; ///< The streams that have work.
  uint64_t EnqueuedCount = 0, StartedCount = 0;
  unsigned RunningCount = 0;
  unsigned WaiterCount = 0;
  std::condition_variable Progress;

  enum class WatchdogState : uint8_t { NotStarted, Asleep, Ticking };
  WatchdogState Watchdog = WatchdogState::NotStarted;
  std::condition_variable WatchdogAlert;
  unsigned IdleExecutorCount = 0;
  bool IsExecutorRequested = false;
  std::condition_variable ExecutorRequest;

  enum class ExitState : uint8_t { Alive, Finishing, Discarding, Finished, Abandoned };
  ExitState Exit = ExitState::Alive;
};

} // namespace waste::stream
