// A kernel of PTX that is being compiled on a thread of its own.
//
// LLVM cannot be stopped, and must not be running while the process forks, or while an exit
// destroys its static objects. So the thread is held between two passes: for a moment, or for good.
// It also needs the dynamic loader's lock, whose holder may be waiting for it. So nobody waits for
// a thread that uses no processor time.
#pragma once

#include "devrt/base/abi/JitABI.h"
#include "devrt/base/platform/Threads.h"

#include <chrono>
#include <mutex>
#include <optional>

namespace waste::launch {

class Compilation {
public:
  /// The thread keeps the result and the source alive for as long as it runs.
  static std::shared_ptr<Compilation> start(std::shared_ptr<const ptx::Program> Source,
                                            abi::Variant Way, abi::JitSettings Settings);
  /// For the process's exit. No compilation ends after this.
  static void stopAll();

  /// Waits until it has ended, or has taken this much processor time in all. Null if it has not
  /// ended.
  const abi::JitResult<abi::Code> *await(uint64_t Nanoseconds);

private:
  using Guard = std::unique_lock<std::mutex>;

  static void holdAll(Guard &Held);
  void work(Guard &Held);
  void rest();
  void giveWay();
  bool isMoving();

  abi::JitResult<abi::Code> Result;
  bool HasEnded = false;
  std::optional<platform::ThreadClock> Clock; ///< While the thread is at work.
  uint64_t Spent = 0;
  std::chrono::steady_clock::time_point LastMoved = std::chrono::steady_clock::now();
};

} // namespace waste::launch
