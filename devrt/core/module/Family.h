// A running grid, and the work that its threads have launched.
//
// Children run once all of the parent's blocks have ended, one after another in the order of their
// launches, each with all its descendants, and tail launches last. CUDA promises no concurrency
// between grids, and this order satisfies every stream and event.
#pragma once

#include "devrt/core/module/KernelLaunch.h"

#include <functional>
#include <map>
#include <mutex>

namespace waste::module {

using Result = stream::Operation::Result;

struct Child {
  std::shared_ptr<KernelLaunch> Launch{};
  std::function<void()> Transfer{}; ///< If it is no launch.
  uint64_t ParentBlock = 0;
};

struct Configuration {
  LaunchShape Shape;
  cudaStream_t Stream;
};

struct ThreadState {
  cudaError_t LastError = cudaSuccess;
  /// A launch's arguments may launch kernels themselves.
  std::vector<Configuration> Configurations;
};

/// Safe from many threads.
class Family {
public:
  explicit Family(const KernelLaunch &Parent) : Parent(Parent) {}

  /// Runs a grid and all its descendants, or until one of them fails.
  static Result run(KernelLaunch &Root);

  void add(Child Work, bool IsTail);
  /// Runs now what this block has launched, apart from tail launches.
  cudaError_t runChildrenOf(uint64_t Block);

  /// Only the thread itself may use its state, which lasts as long as the family.
  ThreadState &stateOf(uint64_t Block, uint32_t Thread);
  /// Unlike stateOf, this keeps nothing for a thread that has never called the API.
  cudaError_t lastErrorOf(uint64_t Block, uint32_t Thread);

  const KernelLaunch &Parent;

private:
  /// Work is a stack, since a chain of tail launches may be as long as it likes.
  static Result runAll(std::vector<Child> Work);
  static Result runGrid(KernelLaunch &Grid, std::vector<Child> &Work);

  std::mutex Lock;
  std::vector<Child> Children, Tails;
  std::map<std::pair<uint64_t, uint32_t>, ThreadState> Threads;
  Result EarlyFailure; ///< Of a child that ran while the parent waited.
};

} // namespace waste::module
