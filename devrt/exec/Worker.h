// Runs blocks, one at a time, and keeps the memory for them.
//
// Kernels never run on a thread's own stack. The worker has a root fiber, which loops over blocks
// and starts the fibers of their warps or threads. Any of these can suspend the whole block. A
// fault jumps out for good and leaves the stacks behind, so nothing on them may need destroying.
#pragma once

#include "devrt/debug/Debugger.h"
#include "devrt/exec/Barriers.h"
#include "devrt/exec/Buffer.h"
#include "devrt/exec/Grid.h"
#include "devrt/exec/Stacks.h"
#include "devrt/exec/ThreadFibers.h"
#include "devrt/exec/WaitWatch.h"
#include "devrt/exec/WarpFibers.h"

namespace waste::exec {

class Team;

class Worker {
public:
  /// Null unless the calling thread is inside a kernel.
  static Worker *running() { return Running; }

  /// The worker will run the blocks of this rank in the team's clusters. False if memory is short.
  bool prepare(Team &Members, unsigned Rank);
  /// Runs blocks until one waits for another block, or none is left, or the launch fails.
  void resume();
  bool hasFinished() const { return !Inside; }

  // For the block that is running.
  void suspend();
  /// Ends this worker's share of the launch.
  [[noreturn]] void abandon();
  /// Called by code that waits for other threads, once they have all had a turn.
  void waitForOthers();

  Grid &grid() const { return *Current; }
  Team &team() const { return *Home; }
  abi::Block &block() const { return *Block; }
  abi::Window &window(uint32_t Index) const;
  const Stacks &stacks() const { return FiberStacks; }
  bool runsScalarCode() const { return Current->Code.RowWidth == 0; }
  uint64_t blockNumber() const;
  /// Numbers the blocks that are alive at one time, from 0.
  unsigned seat() const { return Seat; }

  ThreadFibers Threads{*this};
  WarpFibers Warps{*this};
  Barriers BlockBarriers{*this};
  WaitWatch Waits;
  debug::ShownBlock Shown;

private:
  void showToDebugger();
  void runBlocks();
  void runBlock();

  [[gnu::tls_model("initial-exec")]] static inline thread_local Worker *Running = nullptr;

  Grid *Current = nullptr;
  Team *Home = nullptr;
  abi::Dim3 PlaceInCluster{};
  unsigned Seat = 0;
  abi::Block *Block = nullptr;
  Stacks FiberStacks;
  Buffer BlockMemory;
  Fiber Inside = nullptr, Outside = nullptr;
  uint64_t BlocksLeft = 0; ///< Of its chunk, after the one that runs.
  unsigned Yields = 0;
};

} // namespace waste::exec
