// One operation of a stream, as the checks see it.
#pragma once

#include "devrt/base/abi/KernelABI.h"
#include "devrt/base/report/Finding.h"
#include "devrt/engine/exec/Pace.h"

#include <atomic>
#include <memory>

namespace waste::check {

/// The streams make one for each operation while --check has race, init or sync. Safe from many
/// threads.
class Step {
public:
  virtual ~Step() = default;

  /// Whether the program made sure that this ends before Later begins. A step precedes itself.
  virtual bool precedes(const Step &Later) const = 0;

  /// Where the host asked for it. This reads debug information, so it is for reports only.
  virtual report::Location place() const = 0;

  /// A kernel calls this under --check=sync when it accesses pinned or managed memory.
  virtual void noteHostMemory(uint64_t Address, uint64_t Size, bool IsWrite,
                              const abi::EventSite &Site) const = 0;
  /// A kernel calls this when it talks to a running host: at a system-scope fence, and at a
  /// volatile access or a system-scope atomic on pinned or managed memory.
  virtual void noteSignalToHost() const = 0;

  /// For a running launch, which shows its pace at Own: whether other work is going on, which may
  /// yet end its wait.
  virtual bool mayGetHelp(const std::atomic<exec::Pace> *Own) const = 0;

  /// The one that the calling thread is running, or null.
  static std::shared_ptr<const Step> &running() {
    thread_local std::shared_ptr<const Step> Running;
    return Running;
  }

  /// Set once the program has a second stream, or a graph. Until then all steps have one order.
  static inline std::atomic<bool> MayBeUnordered = false;

  /// What a kernel and its dependent launches tell each other.
  struct Overlap {
    /// Those that a GPU may still be running when it starts this one. Set before it runs.
    std::vector<std::weak_ptr<const Step>> Unfinished;
    std::atomic<bool> LaunchesDependents = false;
    /// Whether a block waited before it signalled, so that the dependents follow all of Unfinished.
    std::atomic<bool> WaitsFirst = false;
  };
  mutable Overlap Early;

  std::string Name;       ///< Such as "kernel 'blur'" or "a copy".
  std::string StreamName; ///< Such as "the default stream" or "stream 2".
};

} // namespace waste::check
