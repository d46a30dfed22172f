// What NCCL's routines do, and the part of a call on which the ranks must agree.
#pragma once

#include "headers/nccl.h"

#include <cstdint>
#include <string>

namespace waste::collectives {

enum class Routine : uint8_t {
  AllReduce,
  Reduce,
  Broadcast,
  AllGather,
  ReduceScatter,
  AlltoAll,
  Gather,
  Scatter,
  Send,
  Recv
};

struct Pattern {
  const char *Name;
  bool OnlyRootGives, OnlyRootTakes;
  bool Deals;   ///< Each rank takes its own part of an input, and not the whole.
  bool Reduces; ///< Otherwise what a rank takes is laid end to end.
};
const Pattern &patternOf(Routine Which);

struct Signature {
  uint64_t Count = 0;
  ncclDataType_t Element = ncclInt8;
  ncclRedOp_t Operator = ncclSum; ///< ncclNumOps for any sum of scaled terms.
  int Root = 0;                   ///< Or the peer.
  Routine Which = Routine::AllReduce;

  bool isCollective() const { return Which < Routine::Send; }
  /// Such as "ncclReduce (4 x float, sum, root 0)".
  std::string describe() const;

  bool operator==(const Signature &) const = default;
};

/// Why a call fails. Work that has no status to give leaves it with its communicator.
struct Failure {
  ncclResult_t Status;
  std::string Why;
};

} // namespace waste::collectives
