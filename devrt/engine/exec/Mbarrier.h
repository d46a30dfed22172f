// The word in shared memory that is an mbarrier. A token is that word before an arrival.
#pragma once

#include "devrt/base/abi/AsyncABI.h"

#include <optional>
#include <string>

namespace waste::exec {

struct Mbarrier {
  uint64_t Pending : abi::ArrivalBits, Expected : abi::ArrivalBits;
  uint64_t Phase : 1;
  uint64_t HasSignals : 1; ///< Whether anything in flight is going to signal it.
  int64_t Bytes : 22;      ///< Still to come. Some may come before they are expected.

  /// What its phase still lacks.
  std::string describe() const;
};

class BlockRunner;

/// What a thread that polls this address waits for. Nothing unless it is half of an mbarrier.
std::optional<std::string> describePhase(const BlockRunner &Block, uint64_t Flag);

} // namespace waste::exec
