// The profile as text for a terminal.
#pragma once

#include "devrt/observers/profile/Counts.h"

#include <span>

namespace waste::profile {

/// A table of the busiest kernels, and the worst lines.
std::string formatSummary(std::span<const KernelCounts> Kernels);

} // namespace waste::profile
