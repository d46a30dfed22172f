// What the workers of one launch share.
#pragma once

#include "devrt/exec/Launch.h"

#include <atomic>

namespace waste::exec {

/// Otherwise each warp or thread can simply run to its end.
inline bool needsFibers(const abi::Code &Code) {
  return Code.Flags & (abi::HasBarriers | abi::HasWaits);
}

struct Grid {
  const Launch &Work;
  const abi::Code &Code;
  uint64_t BlockCount;
  uint64_t ChunkSize; ///< Blocks that a worker takes at a time.

  /// Blocks are taken in increasing order, so a block may wait for an earlier one.
  alignas(64) std::atomic<uint64_t> NextBlock = 0;
  std::atomic<uint64_t> Ticks = 0; ///< That all workers spent in blocks.
  /// Once this is a failure, no more blocks start, and those that wait give up.
  alignas(64) std::atomic<Outcome> Result = Outcome::Success;

  bool hasFailed() const { return Result.load(std::memory_order_relaxed) != Outcome::Success; }

  void fail(Outcome Why) {
    Outcome None = Outcome::Success;
    Result.compare_exchange_strong(None, Why);
  }
};

} // namespace waste::exec
