// Accesses that lie at a constant distance from each other.
#pragma once

#include "llvm/IR/Function.h"

namespace waste {

/// Writes each address as that of the first such neighbour in its block, plus the distance. The
/// optimizer computes `a[4 * i + 1]` and `a[4 * i + 2]` apart, and keeps each in a register.
void relateNeighbours(llvm::Function &F);

} // namespace waste
