// Keeps the time to generate a function's code in proportion to its size.
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace waste {

class Target;

/// Passes whose time grows faster than a function should leave such a one to its pieces.
bool isTooLarge(const llvm::Function &F);

/// If F is too large, moves its code into functions of a bounded size, and optimizes each.
void cutIntoPieces(llvm::Function &F, Target &Cpu);

} // namespace waste
