// Loops that may wait for another thread, and the calls by which they give way to it.
#pragma once

#include "rewriter/target/Target.h"

namespace waste {

/// Makes each such loop call the Wait primitive when a call is due. Returns whether any of them can
/// go round without passing the block's barrier.
bool giveWayInLoops(llvm::Function &F, Target &Cpu);

} // namespace waste
