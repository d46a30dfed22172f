// A queue of work for the device.
#pragma once

#include "headers/driver_types.h"

#include <cstdint>
#include <deque>
#include <memory>
#include <vector>

namespace waste::stream {

class Operation {
public:
  enum class Nature : uint8_t {
    Instant,      ///< So cheap that it runs at once if nothing is ahead of it.
    Finite,       ///< Ends whatever other streams do.
    MaySpin,      ///< A kernel that may wait for another stream's work.
    HostFunction, ///< The user's code, which may block.
  };

  explicit Operation(Nature Kind) : Kind(Kind) {}
  virtual ~Operation() = default;

  struct Result {
    cudaError_t Error = cudaSuccess;
    bool IsSticky = false;
  };
  virtual Result run() = 0;
  /// Called in place of run once the device has failed.
  virtual void skip(cudaError_t /*Fault*/) {}

  const Nature Kind;
};

class Stream;
using StreamRef = std::shared_ptr<Stream>;

/// The moment at which a stream has completed its first Count operations.
struct Milestone {
  StreamRef Owner;
  uint64_t Count;
};

class Stream {
public:
  /// Blocking streams and the legacy stream wait for each other's earlier work.
  enum class Mode : uint8_t { Legacy, Blocking, NonBlocking };

  static constexpr int LeastPriority = 0, GreatestPriority = -5;

  explicit Stream(Mode Ordering, int Priority = LeastPriority)
      : Ordering(Ordering), Priority(Priority) {}

  const Mode Ordering;
  const int Priority;

  // Tuning for a GPU, which the program can read back.
  cudaAccessPolicyWindow AccessPolicy{};
  cudaSynchronizationPolicy SyncPolicy = cudaSyncPolicyAuto;

private:
  friend class Scheduler;

  struct Entry {
    std::unique_ptr<Operation> Work;
    std::vector<Milestone> After;
    uint64_t Serial; ///< Its place among the operations of all streams.
  };

  std::deque<Entry> Queue; ///< An entry stays at the front while it runs.
  uint64_t Completed = 0;
  bool IsRunning = false;
};

} // namespace waste::stream
