// A host thread that runs blocks, one at a time, and the memory it keeps for them.
//
// Kernels never run on the thread's own stack. The worker enters a root fiber, which loops over
// blocks and starts the fibers of their warps or threads. A fault simply jumps back out and leaves
// those stacks behind, so nothing on them may need destroying at that point.
#pragma once

#include "devrt/exec/Grid.h"
#include "devrt/exec/Stacks.h"
#include "devrt/exec/ThreadFibers.h"
#include "devrt/exec/WarpFibers.h"

#include <cstdlib>

namespace waste::exec {

class Worker {
public:
  /// The calling thread's, made on first use.
  static Worker &ofThisThread();
  /// The same, but null unless the thread is inside a kernel.
  static Worker *running() { return Running; }

  /// How many stacks, each with a guard page, one worker needs.
  static size_t stacksFor(const abi::Code &Code, abi::Dim3 BlockDim);

  /// Runs blocks until none is left or the launch fails.
  void run(Grid &Shared);
  /// Ends this worker's share of the launch.
  [[noreturn]] void abandon();
  /// Called by code that waits for other threads, once they have all had a turn.
  void waitForOthers();

  Grid &grid() const { return *Current; }
  abi::Block &block() const { return *Block; }
  abi::Window &window(uint32_t Index) const;
  const Stacks &stacks() const { return FiberStacks; }
  bool runsScalarCode() const { return Current->Code.RowWidth == 0; }

  ThreadFibers Threads{*this};
  WarpFibers Warps{*this};

private:
  /// Zeroed memory that only grows.
  class Buffer {
  public:
    char *reserve(size_t Wanted);

  private:
    std::unique_ptr<char, decltype(&std::free)> Memory{nullptr, std::free};
    size_t Size = 0;
  };

  Worker();
  ~Worker();
  bool prepare();
  void runBlocks();

  [[gnu::tls_model("initial-exec")]] static inline thread_local Worker *Running = nullptr;

  Grid *Current = nullptr;
  abi::Block *Block = nullptr;
  Stacks FiberStacks;
  Buffer BlockMemory, SharedMemory, SignalStack;
  bool OwnsSignalStack = false;
  Fiber Outside = nullptr;
  unsigned Waits = 0;
};

} // namespace waste::exec
