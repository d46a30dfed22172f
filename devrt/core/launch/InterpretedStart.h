// The part of a launch that is interpreted, until the kernel has compiled code.
//
// It has up to two stages. The first is on one thread, and keeps a journal, so that a block which
// turns out to be long can be undone and started again as compiled code. Once blocks prove short
// and many, the second runs them on all workers. A stage ends when its runners take no more
// clusters. Those that have begun still finish, and so do any that they wait for.
#pragma once

#include "devrt/core/launch/Promotion.h"
#include "devrt/engine/exec/Grid.h"
#include "devrt/engine/exec/Meter.h"

namespace waste::launch {

class InterpretedStart final : exec::Meter {
public:
  InterpretedStart(Promotion &Kernel, exec::Grid &Shared);

  /// Sets the grid up for a stage. If there is none, it is finished or has the compiled code.
  bool nextStage();

private:
  void addWork(uint64_t Work) override;
  bool admitsCluster() override;

  uint64_t projectWork() const;
  uint64_t guessInescapableWork() const;
  bool wantsWorkers() const;
  void weigh();
  void finish();

  Promotion &Kernel;
  exec::Grid &Shared;
  const uint64_t ClusterSize, ThreadsInCluster;
  exec::Journal Undo;
  bool HasBegun = false, StartsAgain = false;
  std::atomic<uint64_t> WorkDone = 0;
  std::atomic<const abi::Code *> Compiled = nullptr;
  /// Of the last moment at which no block was running.
  uint64_t ClustersAtRest = 0, WorkAtRest = 0;
};

} // namespace waste::launch
