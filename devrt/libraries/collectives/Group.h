// The calls that a thread has made since ncclGroupStart. A call outside a group is a group of its
// own.
#pragma once

#include "devrt/libraries/collectives/Transfer.h"

namespace waste::collectives {

class Group {
public:
  static Group &ofThread();

  void open() { ++Depth; }
  /// These throw a Failure. They give ncclInProgress while a communicator that does not block
  /// joins.
  ncclResult_t close();
  ncclResult_t add(Transfer New);
  /// Runs Join on a thread, since one thread may make several ranks that wait for each other.
  ncclResult_t add(const CommunicatorRef &New, std::function<void()> Join);

private:
  ncclResult_t finish();

  unsigned Depth = 0;
  std::vector<Transfer> Transfers;
  std::vector<CommunicatorRef> Joining;
};

/// Makes a communicator's context current for a while.
class InContext {
public:
  explicit InContext(const Communicator &Of);
  ~InContext();
  InContext(const InContext &) = delete;
};

} // namespace waste::collectives
