// Says of each function of a file with -ftz=true whether it flushes denormals.
#pragma once

namespace llvm {
class Module;
} // namespace llvm

namespace waste {

/// Marks the functions that the device library exempts, while Clang's annotations still exist.
void markExemptFromFlushing(llvm::Module &Code);

/// Marks all the others, in a way that survives a link with files that do not flush.
void markFlushing(llvm::Module &Code);

} // namespace waste
