// A marker in a stream, which the host and other streams can wait for.
#pragma once

#include "devrt/stream/Stream.h"

#include <chrono>
#include <mutex>
#include <optional>

namespace waste::stream {

/// Safe from many threads. An event that was never recorded counts as complete.
class Event {
public:
  explicit Event(bool IsTimed) : IsTimed(IsTimed) {}

  void record(const StreamRef &Target);
  /// Makes later work of Target wait for the latest record.
  void holdBack(const StreamRef &Target) const;
  cudaError_t query() const;
  cudaError_t wait() const;
  cudaError_t millisecondsSince(const Event &Start, float &Result) const;

private:
  using Time = std::chrono::steady_clock::time_point;
  class Stamp;

  struct Record {
    Milestone Done;
    std::shared_ptr<Time> When; ///< Valid once Done is reached.
  };

  std::optional<Record> latest() const;

  const bool IsTimed;
  mutable std::mutex Lock;
  std::optional<Record> Latest;
};

} // namespace waste::stream
