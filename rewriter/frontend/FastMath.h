// The operations that -use_fast_math changes by more than their rounding.
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace waste {

/// Makes each `powf` of the program's a `__powf`.
void useQuickPowers(llvm::Function &Subject);

/// Makes each division of floats that the program wrote a `__fdividef`.
void useQuickDivisions(llvm::Function &Subject);

} // namespace waste
