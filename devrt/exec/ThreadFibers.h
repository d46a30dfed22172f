// Runs a block of scalar code, with a fiber for each thread. This is the reference for what
// barriers and warp functions mean.
//
// The scheduler goes round the warps. Each ready lane runs until it yields or must wait; then the
// groups of lanes that have met at a warp function get their results. Threads that have finished
// hold nobody up.
#pragma once

#include "devrt/abi/KernelABI.h"

#include <boost/context/detail/fcontext.hpp>
#include <vector>

namespace waste::exec {

class Worker;

/// Boost's fiber class would unwind a fiber to destroy it, and kernels cannot be unwound.
using Fiber = boost::context::detail::fcontext_t;

class ThreadFibers {
public:
  explicit ThreadFibers(Worker &Owner) : Owner(Owner) {}

  void prepare();
  void runBlock();

  // For the thread that is running.
  uint32_t barrier(bool Vote);
  uint32_t shuffle(uint32_t Mask, uint32_t Value, uint32_t SourceLane);
  uint32_t ballot(uint32_t Mask, bool Vote);
  uint32_t activeMask(const abi::Site *Site);
  void yield();
  [[noreturn]] void exit();

private:
  enum class Meeting : uint8_t { Shuffle, Ballot, ActiveMask };

  struct Thread {
    Fiber Context;
    abi::Dim3 Index;
    Meeting At;
    uint64_t Key; ///< Lanes meet if this agrees too: the mask, or the site of an ActiveMask.
    uint32_t Value, SourceLane, Result;
  };

  /// Sets of lanes. An unfinished lane that is in neither of the others waits at the barrier.
  struct Warp {
    uint32_t Unfinished, Ready, AtMeeting;
    unsigned RoundsWaited;
  };

  void runWarp(size_t Index);
  void resolveMeetings(size_t Index, bool WithoutAbsentees);
  void complete(Thread *Lanes, uint32_t Group);
  bool unblock();
  uint32_t meet(Meeting At, uint64_t Key, uint32_t Value, uint32_t SourceLane = 0);
  void suspend();
  Warp &currentWarp() { return Warps[Current / abi::WarpSize]; }
  uint32_t currentBit() const { return 1U << Current % abi::WarpSize; }

  Worker &Owner;
  std::vector<Thread> Threads;
  std::vector<Warp> Warps;
  std::vector<size_t> WarpOrder;
  Fiber Scheduler = nullptr;
  size_t Current = 0;
  uint32_t Votes = 0, CountedVotes = 0;
};

} // namespace waste::exec
