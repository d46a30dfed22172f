// What the interpreter and the workers tell the one who may move their launch to compiled code.
#pragma once

#include "devrt/engine/exec/Journal.h"

namespace waste::exec {

/// Safe from many threads.
class Meter {
public:
  virtual ~Meter() = default;

  /// Roughly the nanoseconds that compiled code would have saved. This may abandon the block.
  virtual void addWork(uint64_t Work) = 0;
  /// Whether a runner that has finished a cluster may take another.
  virtual bool admitsCluster() = 0;

  /// Null unless the blocks that run may be started again. They are then all on one thread.
  Journal *Writes = nullptr;
};

} // namespace waste::exec
