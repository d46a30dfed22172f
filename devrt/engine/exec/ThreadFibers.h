// Runs a block of scalar code, with a fiber for each thread.
//
// The scheduler goes round the warps. Each ready lane runs until it yields or comes to a meeting;
// then the lanes that have met get their results.
#pragma once

#include "devrt/engine/exec/Meetings.h"

#include <boost/context/detail/fcontext.hpp>
#include <vector>

namespace waste::exec {

class BlockRunner;

/// Boost's fiber class would unwind a fiber to destroy it, and kernels cannot be unwound.
using Fiber = boost::context::detail::fcontext_t;

class ThreadFibers {
public:
  explicit ThreadFibers(BlockRunner &Owner) : Owner(Owner) {}

  void prepare();
  void runBlock();

  // For the thread that is running.
  uint32_t meet(const abi::Site *Site, abi::Meeting Kind, uint32_t Key, uint32_t Value,
                uint32_t Third);
  uint32_t wait(uint32_t Turns, uint32_t State);
  void sleep();
  void yield();
  [[noreturn]] void exit();

private:
  struct Thread {
    Fiber Context;
    abi::Dim3 Index;
    bool HasYielded; ///< Since it last waited.
  };

  void runWarp(uint32_t Index);
  uint32_t currentWarp() const { return Current / abi::WarpSize; }
  unsigned currentLane() const { return Current % abi::WarpSize; }

  BlockRunner &Owner;
  std::vector<Thread> Threads;
  std::vector<Meetings> Warps;
  std::vector<uint32_t> WarpOrder;
  Fiber Scheduler = nullptr;
  size_t Current = 0;
};

} // namespace waste::exec
