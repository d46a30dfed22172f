// Which operations the program has put in order, for the checks.
//
// One step precedes another for any of three reasons:
//
// - A chain of streams, events and graph edges leads from it to the other. Each step has a vector
//   clock, which holds the latest step of each timeline that precedes it. A timeline is a stream,
//   perhaps one of those that a graph runs its branches on.
// - The host knew that it had ended before it queued the other. The host learns so by waiting, by a
//   query that succeeds, by running a host function, or from a flag in pinned or managed memory.
// - The other comes after a wait for a value, and it had begun when that wait ended. Who raised
//   the flag cannot be seen, so anything that might have counts.
//
// How the host's threads synchronize cannot be seen from here, so what one knows, all know. That
// also keeps clocks short: they leave out the steps that the host knows to have ended.
//
// Every function is safe from many threads.
#pragma once

#include "devrt/core/stream/Clock.h"
#include "devrt/core/stream/Footprint.h"
#include "devrt/core/stream/Stream.h"
#include "devrt/observers/check/Step.h"

#include <atomic>
#include <optional>

namespace waste::stream {

/// Counts the host's actions: queueing, learning and accessing memory. Each call is later.
uint64_t tick();

class OrderedStep final : public check::Step {
public:
  explicit OrderedStep(const Operation &Work) : Caller(Work.Caller) { Name = Work.name(); }

  bool precedes(const check::Step &Later) const override;
  report::Location place() const override { return Caller.locate(); }
  void noteHostMemory(uint64_t Address, uint64_t Size, bool IsWrite,
                      const abi::EventSite &Site) const override;
  void noteSignalToHost() const override;
  bool mayGetHelp(const std::atomic<exec::Pace> *Own) const override;

  /// Orders Work after Target's earlier work and After.
  static StepRef queue(const Operation &Work, const Stream &Target,
                       std::span<const Milestone> After);
  /// A part of the running step, such as a kernel in the body of a conditional node. The parts of a
  /// step precede each other.
  static StepRef partOfRunning(const Operation &Work);
  static const StepRef &wholeOf(const StepRef &Step) { return Step->Whole ? Step->Whole : Step; }

  /// Runs Work as Step, which may be null.
  static Operation::Result run(Operation &Work, const StepRef &Step);

  uint64_t queuedAt() const { return Past.own().Time; }
  bool hasRun() const { return HasRun; }
  Footprint &footprint() const { return Whole ? Whole->footprint() : Accessed; }
  /// Whether it may be talking to the host, whose accesses are then no fault.
  bool signals() const { return Signals; }

private:
  friend class Timelines;
  friend void noteFlagSeen();

  const OrderedStep &whole() const { return Whole ? *Whole : *this; }
  bool isKnown() const { return KnownAt != UINT64_MAX; }

  const report::CallSite Caller;
  StepRef Whole;
  int Device = 0;
  uint64_t Family = 0; ///< Of its stream.
  Clock Past;
  std::vector<StepRef> Predecessors; ///< Until the host knows that it has ended.
  std::atomic<uint64_t> KnownAt = UINT64_MAX;
  std::atomic<uint64_t> BegunAt = UINT64_MAX;
  std::atomic<uint64_t> SawFlagAt = 0; ///< It, or a step that precedes it.
  std::atomic<bool> HasRun = false;
  mutable std::atomic<bool> Signals = false;
  mutable Footprint Accessed;
};

/// The last steps of Target, and of the streams that it follows.
std::vector<StepRef> lastStepsFor(const Stream &Target);
std::vector<StepRef> lastStepsOfDevice(int Device, std::optional<uint64_t> OnlyFamily);

/// For an operation that raises a flag for other streams. What is queued after it is taken to wait
/// for the flag.
void announceProgress();
/// For an operation that has waited for such a flag.
void noteFlagSeen();

/// For a dependent launch, as it starts.
void noteEarlyStart();

/// The host now knows that these steps have ended, and so have all that precede them.
void learnEnded(std::span<const StepRef> Steps);

} // namespace waste::stream
