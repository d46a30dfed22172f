// A context: one client's share of a device.
//
// It owns memory, the heap of its kernels, limits, streams, events and loaded code. The first three
// are here. The others name their context, and api/common/Contexts.cpp ends them with it.
#pragma once

#include "devrt/memory/Owner.h"
#include "headers/driver_types.h"

#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

namespace waste::stream {
class Stream;
} // namespace waste::stream

namespace waste::device {

/// Most of this only tunes a GPU, and is kept so that the program can read it back.
struct Settings {
  std::atomic<unsigned> Flags = 0;
  std::atomic<cudaFuncCache> CacheConfig = cudaFuncCachePreferNone;
  std::atomic<size_t> StackSize = 1024;
  std::atomic<size_t> PrintfBufferSize = size_t{1} << 20;
  std::atomic<size_t> PendingLaunchCount = 2048;
  std::atomic<size_t> L2FetchGranularity = 64;
  std::atomic<size_t> PersistingL2Size = 0;
  std::atomic<unsigned> EnabledPeers = 0; ///< A bit for each device whose memory kernels may use.
};

class Context;
using ContextRef = std::shared_ptr<Context>;

/// A created context is active once, and the object lasts while anything refers to it. A device's
/// primary context lasts for ever, and may become active again. Safe from many threads.
class Context : public memory::Owner, public std::enable_shared_from_this<Context> {
public:
  Context(int Device, bool IsPrimary);
  ~Context();

  /// References to a primary context are not counted, so a launch pays nothing for one.
  ContextRef ref() { return IsPrimary ? ContextRef(ContextRef(), this) : shared_from_this(); }

  /// No other has it, and a primary context gets a new one each time that it ends.
  uint64_t id() const { return Id; }
  bool isActive() const { return IsActive; }
  bool isDestroyed() const { return !IsPrimary && !IsActive; }

  cudaError_t getLimit(cudaLimit Which, size_t &Value);
  cudaError_t setLimit(cudaLimit Which, size_t Value);

  /// For what holders of a reference may still point into. Only for the thread that ends it.
  void keep(std::shared_ptr<void> Part) { Kept.push_back(std::move(Part)); }

  const bool IsPrimary;
  const uintptr_t Handle; ///< Never used again, so a stale one is refused.
  Settings Chosen;

  /// For stream::legacyStream.
  std::shared_ptr<stream::Stream> LegacyStream;
  std::once_flag LegacyStreamMade;

private:
  friend class Device;

  /// Frees its memory, and forgets its settings.
  void clear();

  std::atomic<uint64_t> Id;
  std::atomic<bool> IsActive = false;
  unsigned Users = 0; ///< Under its device's lock.
  std::vector<std::shared_ptr<void>> Kept;
};

} // namespace waste::device
