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

  /// Consecutive clusters.
  struct Chunk {
    abi::Dim3 First;
    uint64_t Count;
  };
  /// Called by each worker when it has nothing to do. The chunk is empty if no work is left.
  Chunk moveOn(Worker &Asking);

  Grid &grid() const { return *Current; }
  /// For a team of several, whose chunks have one cluster each.
  abi::Dim3 cluster() const { return Taken.First; }
  Gate &barrier() { return Barrier; }
  unsigned number() const { return Number; }
  unsigned size() const { return Size; }
  char *shared() const { return Shared; }
  uint32_t sharedStride() const { return SharedStride; }

private:
  Chunk takeChunk();

  Grid *Current = nullptr;
  std::deque<Worker> Workers;
  unsigned Number = 0, Size = 0;
  Buffer SharedMemory;
  char *Shared = nullptr;
  uint32_t SharedStride = 0;

  Chunk Taken{};
  Gate Barrier;
  unsigned Idle = 0, Rounds = 0;
};

} // namespace waste::exec
