// Tells the checks where a thread uses the sums of a `wgmma`, as lower/SumTickets.cpp does for
// compiled code. Each register that may hold some has a second, for its product's ticket.
#pragma once

#include "devrt/ptx/Program.h"

namespace waste::interpreter {

/// Nothing if it has no `wgmma`.
std::optional<ptx::Function> markUsesOfSums(const ptx::Function &Source);

} // namespace waste::interpreter
