// What a call of a function that is not inlined may do to the warp that makes it.
#pragma once

#include "rewriter/lower/KernelCopy.h"

namespace waste {

/// Each holds for a function if it does for any that the function's warp form calls.
enum CalleeTrait : uint8_t {
  HasWarpForm = 1, ///< Otherwise it has no trait, and runs a lane at a time.
  MayMeet = 2,     ///< At a barrier or a warp function.
  MayPassBarrier = 4,
  MayWait = 8,
  MayYield = 16,
  MayExit = 32,
  MayRecurse = 64,
  NeedsScalarFibers = 128, ///< It needs its warp, but can have no warp form.
};

/// Makes the callees' loops give way, and marks each callee with its traits.
void describeCallees(KernelCopy &Kernel);

unsigned traitsOf(const llvm::Function &Callee);
/// Those of the function that I calls, or those that a primitive gives its caller.
unsigned traitsOf(const llvm::Instruction &I);

/// Where F allocates stack memory at run time, if it does.
const llvm::Instruction *findLateLocal(const llvm::Function &F);

} // namespace waste
