// Turns the barriers of a warp's code into loops over the block's warps.
#pragma once

#include "devrt/base/abi/KernelABI.h"
#include "rewriter/target/Target.h"

#include <optional>

namespace waste {

struct WarpLoops {
  uint32_t FrameSize; ///< The stack that it needs for each warp.
  bool HasCopies;     ///< If so, the code is right only if the warps come in their own order.
};

/// Entry runs one warp, with calls of the Barrier and Interleave primitives. If all warps that have
/// not finished are sure to meet at the same barriers, this makes it run them all. Otherwise Entry
/// keeps its meaning. Block is the shape of all blocks that it will run, if they have one.
std::optional<WarpLoops> loopOverWarps(llvm::Function &Entry, Target &Cpu,
                                       std::optional<abi::Dim3> Block);

} // namespace waste
