// What a warp that runs as one cannot do, and what it needs from the scheduler.
#pragma once

#include "rewriter/ir/SourceMessage.h"
#include "rewriter/lower/KernelCopy.h"

namespace waste {

/// Why the kernel must not be vectorized, if there is a reason.
std::optional<SourceMessage> findObstacle(const KernelCopy &Kernel);

/// The abi::CodeFlags that Body, a form of the kernel's body, calls for.
uint32_t flagsOf(const KernelCopy &Kernel, llvm::Function &Body);

} // namespace waste
