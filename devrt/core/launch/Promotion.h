// Decides when an interpreted kernel is worth compiling, and has that done.
//
// The price is a guess from the kernel's size, or what it takes to load the code if the disk cache
// has it. The gain is the work that lies ahead: what is left of the running launches and what is
// queued, at the pace so far, and after that twice what the kernel has done in this run and earlier
// ones. Once the gain reaches the price, the kernel is compiled beside the program. Its own
// launches go on only briefly, and then wait, since compiled code catches up in a fraction of the
// time.
#pragma once

#include "devrt/core/launch/Compilation.h"
#include "devrt/core/launch/Tally.h"
#include "devrt/engine/interpreter/Decoded.h"

#include <atomic>

namespace waste::launch {

/// For one variant of a kernel. Safe from many threads. Work is as in exec::Meter.
class Promotion {
public:
  Promotion(std::shared_ptr<const ptx::Program> Source, const interpreter::Kernel &Interpreted,
            abi::Variant Way);

  /// Null until consider has given it. It lives as long as this object.
  const abi::Code *compiled() const { return Compiled; }
  bool hasFailed() const { return HasFailed; }

  /// Gives the compiled code if there is any by now. It may start to make it, and may wait for it.
  /// The two amounts of work that lie ahead are one that is projected, and one that is taken as
  /// sure.
  const abi::Code *consider(uint64_t Projected, uint64_t Sure = 0);

  const interpreter::Kernel &Interpreted;
  std::atomic<uint64_t> WorkDone = 0;
  std::atomic<uint64_t> QueuedThreads = 0; ///< Of the launches that have not begun.
  std::atomic<double> WorkOfThread = 0;    ///< In the last launch.

private:
  bool isWorthIt(uint64_t Projected, uint64_t Sure);
  uint64_t earlierWork() const { return Runs ? Runs->earlierWork() : 0; }

  const std::shared_ptr<const ptx::Program> Source;
  const abi::Variant Way;
  std::atomic<const abi::Code *> Compiled = nullptr;
  std::atomic<bool> HasFailed = false;

  std::mutex Lock;
  std::optional<abi::JitSettings> Settings;
  std::optional<Tally> Runs; ///< Unless the cache has the code.
  uint64_t PriceOfCode = 0, Price = 0, WorkAtStart = 0;
  std::shared_ptr<Compilation> Job;
};

/// Unless there is no plug-in, which is reason enough.
void warnOfInterpreting(const ptx::Program &Source, const std::string &Why);

} // namespace waste::launch
