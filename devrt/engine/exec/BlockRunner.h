// Runs blocks, one at a time, and keeps the memory for them.
//
// Kernels never run on a thread's own stack. The runner has a root fiber, which loops over blocks
// and starts the fibers of their warps or threads. Any of these can suspend the whole block. A
// fault jumps out for good and leaves the stacks behind, so nothing on them may need destroying.
#pragma once

#include "devrt/engine/debug/Debugger.h"
#include "devrt/engine/exec/Barriers.h"
#include "devrt/engine/exec/Buffer.h"
#include "devrt/engine/exec/DeferredUpdates.h"
#include "devrt/engine/exec/Grid.h"
#include "devrt/engine/exec/MatrixUnit.h"
#include "devrt/engine/exec/Stacks.h"
#include "devrt/engine/exec/ThreadFibers.h"
#include "devrt/engine/exec/WaitWatch.h"
#include "devrt/engine/exec/WarpFibers.h"

namespace waste::exec {

class ClusterRunner;
class Events;

class BlockRunner {
public:
  /// Null unless the calling thread is inside a kernel.
  static BlockRunner *running() { return Running; }

  /// It will run the blocks of this rank in Parent's clusters. False if memory is short.
  bool prepare(ClusterRunner &Parent, unsigned Rank);
  /// Runs blocks until one waits for another block, or none is left, or the launch fails.
  void resume();
  bool hasFinished() const { return !Inside; }

  // For the block that is running.
  void suspend();
  /// Ends this runner's share of the launch.
  [[noreturn]] void abandon();
  /// Called by code that waits for other threads, once they have all had a turn.
  void waitForOthers();

  Grid &grid() const { return *Current; }
  ClusterRunner &cluster() const { return *Owner; }
  abi::Block &block() const { return *Block; }
  abi::Window &window(uint32_t Index) const;
  const Stacks &stacks() const { return FiberStacks; }
  bool runsScalarCode() const { return Current->Code->RowWidth == 0; }
  uint64_t blockNumber() const;
  /// Numbers the blocks that are alive at one time, from 0.
  unsigned slot() const { return Slot; }
  unsigned rank() const { return RankInCluster; }

  ThreadFibers Threads{*this};
  WarpFibers Warps{*this};
  Barriers BlockBarriers{*this};
  MatrixUnit Matrices{*this};
  DeferredUpdates Deferred;
  WaitWatch Waits;
  debug::ShownBlock Shown;
  Events *Observed = nullptr;

private:
  void showToDebugger();
  void runBlocks();
  void runBlock();

  [[gnu::tls_model("initial-exec")]] static inline thread_local BlockRunner *Running = nullptr;

  Grid *Current = nullptr;
  ClusterRunner *Owner = nullptr;
  abi::Dim3 PlaceInCluster{};
  unsigned Slot = 0, RankInCluster = 0;
  abi::Block *Block = nullptr;
  Stacks FiberStacks;
  Buffer BlockMemory;
  Fiber Inside = nullptr, Outside = nullptr;
  uint64_t BlocksLeft = 0; ///< Of its chunk, after the one that runs.
  unsigned Yields = 0;
  bool MeetsOtherBlocks = false, FollowsValues = false;
};

} // namespace waste::exec
