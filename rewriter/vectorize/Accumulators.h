// Keeps a loop's sums in memory where there are more than the CPU has registers for.
#pragma once

namespace llvm {
class AllocaInst;
class Function;
} // namespace llvm

namespace waste {

/// F must be in canonical form, which it may lose. Returns whether it has changed.
bool placeAccumulators(llvm::Function &F);

/// Whether Local is such memory, which the optimizer must not turn into values again.
bool holdsAccumulators(const llvm::AllocaInst &Local);

} // namespace waste
