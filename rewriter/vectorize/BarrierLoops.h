// Turns the barriers of a warp's code into loops over the block's warps.
#pragma once

#include "rewriter/target/Target.h"

#include <optional>

namespace waste {

/// Entry runs one warp, with calls of the Barrier and Interleave primitives. If all warps that have
/// not finished are sure to meet at the same barriers, this makes it run them all, and returns the
/// stack that it needs for each. Otherwise Entry keeps its meaning.
std::optional<uint32_t> loopOverWarps(llvm::Function &Entry, Target &Cpu);

} // namespace waste
