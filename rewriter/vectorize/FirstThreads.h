// Makes code that only a block's first threads run cheap for the other warps, and simple for
// theirs.
#pragma once

namespace llvm {
class Function;
class LoopInfo;
} // namespace llvm

namespace waste {

/// Only for rows as wide as a warp. Returns whether control flow has changed.
bool separateFirstThreads(llvm::Function &F, const llvm::LoopInfo &Loops);

} // namespace waste
