// Picks the lines that waste most, and says what to try.
#pragma once

#include "devrt/observers/profile/Counts.h"

#include <span>

namespace waste::profile {

struct Advice {
  size_t Kernel; ///< Its index.
  Line Place;
  Activity What;
  uint64_t Excess;
  std::string Problem, Remedy;
};

/// The greatest excess comes first. Lines that waste only a small share of their work are left out.
std::vector<Advice> adviceOn(std::span<const KernelCounts> Kernels);

/// With one decimal.
std::string decimal(double Value);

} // namespace waste::profile
