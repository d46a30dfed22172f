// One piece of work for a stream.
#pragma once

#include "devrt/base/options/Options.h"
#include "devrt/base/report/CallSite.h"
#include "devrt/engine/exec/Pace.h"
#include "headers/driver_types.h"

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace waste::stream {

class Footprint;
class OrderedStep;
class Stream;
using StreamRef = std::shared_ptr<Stream>;
using StepRef = std::shared_ptr<OrderedStep>;

/// The moment at which a stream has completed its first Count operations.
struct Milestone {
  StreamRef Owner;
  uint64_t Count = 0;
  StepRef Step{}; ///< The last of them, if the order of operations is checked.
};

inline bool isOrderChecked() {
  return (runOptions().Checks & (CheckRace | CheckInit | CheckSync)) != 0;
}

/// A graph queues the same operation at each launch, so running it must not use it up.
class Operation {
public:
  enum class Nature : uint8_t {
    Instant,      ///< So cheap that it runs at once if nothing is ahead of it.
    Finite,       ///< Ends whatever other streams do.
    MaySpin,      ///< May wait for another stream's work, or for the host.
    HostFunction, ///< The user's code, which may block.
  };

  explicit Operation(Nature Kind)
      : Kind(Kind), Caller(isOrderChecked() ? report::CallSite::here() : report::CallSite()) {}
  virtual ~Operation() = default;

  struct Result {
    cudaError_t Error = cudaSuccess;
    bool IsSticky = false;
  };
  virtual Result run() = 0;
  /// Called in place of run once the device has failed.
  virtual void skip(cudaError_t /*Fault*/) {}

  // Called as it is queued, under the scheduler's lock.
  virtual void addPrerequisites(std::vector<Milestone> & /*After*/) const {}
  virtual void onQueued(const StreamRef & /*Target*/, uint64_t /*Count*/,
                        const StepRef & /*Step*/) {}

  /// For reports, such as "kernel 'blur'" or "a copy".
  virtual std::string name() const { return "an operation"; }
  /// Where the program asked for it, as far as that is known.
  virtual report::Location place() const { return Caller.locate(); }
  /// Adds the pinned and managed memory that it is sure to access.
  virtual void describeAccesses(Footprint & /*Into*/) const {}
  /// A kernel's arguments, which may point to more such memory.
  virtual std::span<const char> arguments() const { return {}; }

  const Nature Kind;
  const report::CallSite Caller;
};

using OperationRef = std::shared_ptr<Operation>;

/// Where the operation that the calling thread is running shows its pace. Null if there is none.
std::atomic<exec::Pace> *paceOfRunning();
/// Likewise, what is set if its device fails meanwhile. It must then wait for nothing more.
const std::atomic<bool> *callOffOfRunning();
/// If nothing has run beside that operation, calls Body while nothing can start, and returns true.
bool ifRunningAlone(const std::function<void()> &Body);

/// Does nothing; what matters is what it waits for.
class Barrier : public Operation {
public:
  Barrier() : Operation(Nature::Instant) {}
  Result run() override { return {}; }
};

} // namespace waste::stream
