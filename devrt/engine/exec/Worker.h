// One host thread's share of a launch.
//
// A worker usually has one runner, which takes cluster after cluster. But a block may wait for one
// that has not started, at a grid barrier or in a loop of its own. So while all its runners are
// waiting, the worker adds more, until as many blocks are alive as the device could hold.
#pragma once

#include "devrt/base/platform/Signals.h"
#include "devrt/engine/exec/ClusterRunner.h"

#include <chrono>

namespace waste::exec {

class Worker {
public:
  /// The calling thread's, made on first use.
  static Worker &ofThisThread();

  /// Runs blocks until none is left or the launch fails.
  void run(Grid &Whole);

  /// One of its blocks arrives at the grid's barrier. The gate is told of them together, once all
  /// have arrived or each has had its turn, so that a barrier costs a shared write for each worker.
  void arriveAtBarrier(Grid &Whole);
  void passOnArrivals(Grid &Whole);

private:
  bool shouldGrow(const Grid &Whole, uint64_t IdleRounds) const;
  void addRunner(Grid &Whole);
  void rest(Grid &Whole);
  void judgePace(Grid &Whole);

  std::deque<ClusterRunner> Runners;
  size_t RunnersUsed = 0;
  std::vector<ClusterRunner *> Busy;
  ClusterRange Postponed;
  uint32_t Arrivals = 0; ///< That the gate does not know of.
  std::optional<std::chrono::steady_clock::time_point> LastJudged;
  unsigned TimesIdle = 0; ///< Judgements in a row that found no block moving.
  uint64_t LastCensus = 0;
  platform::SignalStack ForHandlers;
};

} // namespace waste::exec
