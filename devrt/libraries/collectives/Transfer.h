// One call of a collective, a send or a receive. It takes one round: each rank sends its signature
// to all that take part, with the data that each needs, and then waits for theirs.
#pragma once

#include "devrt/libraries/collectives/Communicator.h"

namespace waste::collectives {

class Transfer {
public:
  /// Checks the arguments, and throws a Failure.
  Transfer(CommunicatorRef Among, cudaStream_t Stream, Signature Asked, const void *Input,
           void *Output);

  /// The two halves of its work. Either throws a Failure.
  void post() const;
  void finish() const;

  /// The calls of a group have no order, so this warns if Other writes what it reads.
  void checkAgainst(const Transfer &Other) const;

  CommunicatorRef Among;
  cudaStream_t Stream;
  Signature Asked;

private:
  bool gives(int Rank) const;
  bool takes(int Rank) const;
  void finishPair() const;

  libraries::LibraryCall Site;
  size_t PartSize = 0, InputSize = 0, OutputSize = 0;
  const void *From = nullptr;
  char *To = nullptr;
  std::shared_ptr<const void> Factor;
};

/// Throws, for the entry point to report as "ROUTINE is given OTHERWISE".
inline void require(bool Holds, const char *Otherwise) {
  if (!Holds)
    throw Failure{ncclInvalidArgument, Otherwise};
}

} // namespace waste::collectives
