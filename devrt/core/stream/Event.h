// A marker in a stream, which the host and other streams can wait for.
#pragma once

#include "devrt/core/stream/Capture.h"
#include "devrt/core/stream/SharedRecords.h"

#include <atomic>
#include <chrono>
#include <list>
#include <mutex>

namespace waste::stream {

/// Safe from many threads. An event that was never recorded counts as complete.
class Event : public std::enable_shared_from_this<Event> {
public:
  class Record;
  class Wait;

  /// An interprocess event has Shared.
  Event(device::Context &Owner, unsigned Flags, std::optional<SharedRecords> Shared = {});

  // In a capture these two only shape the graph's edges, unless the event is external.
  cudaError_t record(const StreamRef &Target, bool IsExternal = false,
                     cudaGraphEdgeData Edges = {});
  /// Makes later work of Target wait for the latest record.
  cudaError_t holdBack(const StreamRef &Target, bool IsExternal = false);

  cudaError_t query() const;
  cudaError_t wait() const;
  cudaError_t millisecondsSince(const Event &Start, float &Result) const;

  const unsigned Flags;
  const device::ContextRef Owner;
  const std::optional<SharedRecords> Shared;
  cudaEvent_t Handle = nullptr;

private:
  using Time = std::atomic<std::chrono::steady_clock::time_point>;

  /// At most one of Done and Captured is set.
  struct State {
    std::optional<Milestone> Done;
    std::shared_ptr<Time> When; ///< Valid once Done is reached.
    std::optional<CapturePoint> Captured;
    uint64_t Ticket = 0; ///< Among the shared records.
  };

  /// Those of an operation's queueings that have yet to run, in order.
  class Tickets {
  public:
    void add(uint64_t Ticket);
    uint64_t take();

  private:
    std::mutex Lock;
    std::list<uint64_t> Queued;
  };

  /// It has only a Ticket if the latest record was made through another handle.
  State latest() const;
  void setLatest(State New);
  bool isTimed() const { return (Flags & cudaEventDisableTiming) == 0; }

  mutable std::mutex Lock;
  State Latest;
};

/// Becomes its event's latest record each time that it is queued.
class Event::Record final : public Operation {
public:
  explicit Record(std::shared_ptr<Event> Marker)
      : Operation(Nature::Instant), Marker(std::move(Marker)) {}

  Result run() override;
  void skip(cudaError_t /*Fault*/) override { run(); }
  void onQueued(const StreamRef &Target, uint64_t Count, const StepRef &Step) override;

  const std::shared_ptr<Event> Marker;

private:
  const std::shared_ptr<Time> When = std::make_shared<Time>();
  Tickets Own;
};

/// Waits for what is its event's latest record each time that it is queued.
class Event::Wait final : public Operation {
public:
  explicit Wait(std::shared_ptr<Event> Marker)
      : Operation(Marker->Shared ? Nature::MaySpin : Nature::Instant), Marker(std::move(Marker)) {}

  Result run() override;
  void skip(cudaError_t Fault) override;
  void addPrerequisites(std::vector<Milestone> &After) const override;
  std::string name() const override { return "a wait for an event"; }

  const std::shared_ptr<Event> Marker;

private:
  mutable Tickets Awaited;
};

} // namespace waste::stream
