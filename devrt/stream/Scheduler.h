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

/// Safe from many threads. Functions that wait return the device's error, and flush device printf.
class Scheduler {
public:
  static Scheduler &get();

  const StreamRef &legacyStream() const { return Legacy; }

  Milestone enqueue(const StreamRef &Target, std::unique_ptr<Operation> Work,
                    std::vector<Milestone> After = {});
  cudaError_t enqueueAndWait(const StreamRef &Target, std::unique_ptr<Operation> Work);

  cudaError_t wait(const Milestone &Goal);
  cudaError_t wait(const StreamRef &Target);
  cudaError_t waitForAll();

  /// These give cudaErrorNotReady where wait would have had work to do.
  cudaError_t query(const Milestone &Goal);
  cudaError_t query(const StreamRef &Target);

  /// The sticky error. All work is skipped until it is cleared.
  cudaError_t fault() const { return Fault; }
  void clearFault() { Fault = cudaSuccess; }

  /// Finishes all work, before its code is unloaded. False if the process is exiting and some of it
  /// is still running.
  bool settle();

private:
  using Guard = std::unique_lock<std::mutex>;

  Scheduler() = default;

  // Queues.
  static Milestone endOf(const StreamRef &Target);
  static bool isReached(const Milestone &Goal);
  static Stream *blockerOf(const Stream &Waiting);
  static bool isReady(const Stream &Candidate);
  static bool goesFirst(const Stream &Candidate, const Stream *Rival);
  void addImplicitGoals(const Stream &Target, std::vector<Milestone> &Goals) const;
  std::vector<Milestone> goalsOf(const StreamRef &Target) const;
  Milestone push(const StreamRef &Target, std::unique_ptr<Operation> Work,
                 std::vector<Milestone> After);
  void runFront(Guard &Held, Stream &Source);

  // Threads that synchronize.
  static Stream *nextTowards(std::span<const Milestone> Goals);
  void runUntil(Guard &Held, std::span<const Milestone> Goals);
  cudaError_t waitFor(Guard &Held, std::span<const Milestone> Goals);
  cudaError_t queryFor(Guard &Held, std::span<const Milestone> Goals);
  cudaError_t finishWaiting(Guard &Held);

  // Background threads.
  Stream *bestReady() const;
  uint64_t oldestReadySerial() const;
  unsigned patienceInTicks() const;
  void alertWatchdog();
  void requestExecutor();
  void watch();
  void execute();
  bool finishAtExit();

  const StreamRef Legacy = std::make_shared<Stream>(Stream::Mode::Legacy);
  std::atomic<cudaError_t> Fault = cudaSuccess;

  std::mutex Lock;
  std::vector<StreamRef> Busy;            ///< The streams that have work.
  cudaError_t PendingError = cudaSuccess; ///< Not sticky; the next wait returns it.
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
