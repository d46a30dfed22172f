// Finds the host using pinned or managed memory that a stream's work is still using.
//
// From the queueing of a step until the host knows that it has ended, the memory that it may use is
// guarded, and the host's accesses are logged. Then the log is compared with the step's footprint,
// which for a kernel is complete only by that time. So it does not matter which side came first.
//
// The caller holds the lock of the timelines. These do nothing without --check=sync.
#pragma once

#include "devrt/core/stream/Operation.h"

namespace waste::stream {

/// Guards what a copy will access, or the allocations that a kernel's arguments lead to.
void watchFor(const StepRef &Step, const Operation &Work);
/// Guards the allocations that a kernel did access.
void watchWhatRan(const StepRef &Step);
/// Reports the conflicts of steps that the host has known to be over since When.
void stopWatching(std::span<const StepRef> Ended, uint64_t When);

/// A step that writes an address which the host polls.
struct PolledStep {
  StepRef Step;
  uint64_t Since;
};
std::vector<PolledStep> findPolledSteps();

} // namespace waste::stream
