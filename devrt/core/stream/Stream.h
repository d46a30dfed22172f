// A queue of work for the device.
#pragma once

#include "devrt/core/device/Current.h"
#include "devrt/core/stream/Operation.h"

#include <atomic>
#include <deque>
#include <map>

namespace waste::stream {

class Stream {
public:
  enum class Mode : uint8_t {
    Legacy,   ///< Waits for the earlier work of its context's blocking streams.
    Blocking, ///< Waits for the earlier work of its context's legacy stream.
    NonBlocking,
    Lane,       ///< A branch of a graph. Work of another stream waits for all of its own.
    Collecting, ///< Runs nothing, and keeps what it is given in Collected.
  };

  static constexpr int LeastPriority = 0, GreatestPriority = -5;

  /// Without an owner, it belongs to the calling thread's context.
  Stream(Mode Ordering, std::string Name, int Priority = LeastPriority,
         device::ContextRef Owner = nullptr);

  /// A number that no stream has.
  static uint64_t newId();

  /// Whether its work waits for all that Other already has, without being told to.
  bool follows(const Stream &Other) const {
    return family() == Other.family() &&
           ((Ordering == Mode::Legacy && Other.Ordering == Mode::Blocking) ||
            (Ordering == Mode::Blocking && Other.Ordering == Mode::Legacy));
  }

  /// The same for the streams of one context: the Id of its legacy stream.
  uint64_t family() const { return Legacy ? Legacy->Id : Id; }

  /// In which the work that is given to it now is to run.
  device::Context &context() const { return Owner ? *Owner : device::context(); }

  const Mode Ordering;
  const std::string Name; ///< Such as "the default stream" or "stream 2".
  std::atomic<int> Priority;
  const device::ContextRef Owner; ///< Null for the runtime's own streams, and for a legacy one.
  const int Device;
  const uint64_t Id = newId();
  const StreamRef Legacy; ///< Of its context. Null if this is that stream.

  /// Tuning for a GPU, which the program can read back.
  std::map<cudaLaunchAttributeID, cudaLaunchAttributeValue> Attributes;
  OperationRef Collected;

private:
  friend class Scheduler;

  /// By the serial of each stream's front entry.
  using ReadyList = std::map<uint64_t, Stream *>;

  struct Entry {
    OperationRef Work;
    std::vector<Milestone> After;
    uint64_t Serial; ///< Its place among the operations of all streams.
    StepRef Step;
  };

  std::deque<Entry> Queue; ///< An entry stays at the front while it runs.
  uint64_t Completed = 0;
  size_t Met = 0; ///< So many of the front entry's milestones are known to be reached.
  /// The streams whose front entry waits for this one, by the count that it waits for.
  std::multimap<uint64_t, Stream *> Followers;
  int ReadyLevel = -1; ///< Which of the scheduler's ready lists has it, if any.
  ReadyList::iterator PlaceAmongReady;
  ReadyList::node_type SpareNode; ///< Spares each operation an allocation.
  /// Of a legacy stream: the blocking streams that have work which is newer than all of its own.
  std::vector<StreamRef> Unjoined;
  size_t PlaceAmongBusy = 0, PlaceAmongUnjoined = SIZE_MAX;
  cudaError_t FirstError = cudaSuccess;
};

/// What a stream or a kernel node has until the program sets it.
cudaLaunchAttributeValue defaultAttribute(cudaLaunchAttributeID Id);

StreamRef legacyStream(device::Context &Own);

} // namespace waste::stream
