// Runs clusters, one at a time, with a worker for each of their blocks. All of them are on one host
// thread, so that they can use each other's shared memory without locks.
#pragma once

#include "devrt/exec/Worker.h"

#include <deque>

namespace waste::exec {

class Team {
public:
  /// False if memory is short.
  bool prepare(Grid &Shared);
  /// Gives each worker a turn. Returns whether any has more to do.
  bool resume();

  /// Called by each worker before each block. False if no cluster is left.
  bool moveOn(Worker &Asking);
  abi::Dim3 cluster() const { return Cluster; }

  Grid &grid() const { return *Current; }
  Gate &barrier() { return Barrier; }
  unsigned number() const { return Number; }
  unsigned size() const { return Size; }
  char *shared() const { return Shared; }
  uint32_t sharedStride() const { return SharedStride; }

private:
  bool takeCluster();

  Grid *Current = nullptr;
  std::deque<Worker> Workers;
  unsigned Number = 0, Size = 0;
  Buffer SharedMemory;
  char *Shared = nullptr;
  uint32_t SharedStride = 0;

  uint64_t Next = 0, ChunkEnd = 0;
  abi::Dim3 Cluster{};
  Gate Barrier;
  unsigned Idle = 0, Rounds = 0;
  bool HasCluster = false;
};

} // namespace waste::exec
