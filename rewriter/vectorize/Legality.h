// What a warp that runs as one cannot do, and what it needs from the scheduler.
#pragma once

#include "rewriter/ir/SourceMessage.h"
#include "rewriter/lower/KernelCopy.h"
#include "rewriter/vectorize/Shapes.h"

namespace waste {

/// Makes each loop that polls memory let the block's other warps run.
void yieldInPollingLoops(const llvm::LoopInfo &Loops);

/// Why Body, a form of the kernel's body, must not be vectorized, if there is a reason.
std::optional<SourceMessage> findObstacle(const KernelCopy &Kernel, llvm::Function &Body,
                                          const llvm::LoopInfo &Loops, const Linearization &Flow,
                                          const Shapes &Values);

/// The abi::CodeFlags.
uint32_t flagsOf(const KernelCopy &Kernel, llvm::Function &Body);

} // namespace waste
