// Turns preprocessed CUDA into plain C++.
#pragma once

#include "rewriter/job/Diagnostics.h"
#include "rewriter/source/Token.h"

namespace waste {

/// The function that every rewritten launch calls first.
constexpr llvm::StringLiteral PushConfiguration = "__cudaPushCallConfiguration";

/// `k<<<c>>>(a)` becomes `(push(c) ? (void)0 : (void)k(a))`.
void rewriteLaunches(TokenizedSource &Source, Diagnostics &Diags);

/// Execution and memory spaces become attributes.
void rewriteQualifiers(TokenizedSource &Source);

/// Inline PTX becomes an `asm` statement that Clang accepts for the CPU.
void rewriteInlinePtx(TokenizedSource &Source);

/// `texture<` and `surface<` name our templates, if the file declares old CUDA's references.
void rewriteReferences(TokenizedSource &Source);

/// Drops each `#pragma unroll` that no loop follows, as nvcc does.
void dropStrayUnrollPragmas(TokenizedSource &Source);

/// Gives GCC's built-in functions Clang's names, and frees those of Clang's that the program
/// defines.
void renameBuiltins(TokenizedSource &Source);

/// nvcc never shows device code to the host compiler, so that compiler's -W options must not
/// apply to it. Arguments may hold other options too.
void shieldDeviceCode(TokenizedSource &Source, llvm::ArrayRef<std::string> Arguments);

/// Spares the parser the inline functions and templates of system headers that nothing names. The
/// code stays the same, but an error message may lose a spelling hint.
void dropUnusedDefinitions(TokenizedSource &Source);

inline void rewriteToPlainCpp(TokenizedSource &Source, llvm::ArrayRef<std::string> Arguments,
                              bool KeepsUnused, Diagnostics &Diags) {
  dropStrayUnrollPragmas(Source);
  renameBuiltins(Source);
  if (!KeepsUnused)
    dropUnusedDefinitions(Source);
  rewriteReferences(Source);
  rewriteLaunches(Source, Diags);
  rewriteInlinePtx(Source);
  shieldDeviceCode(Source, Arguments);
  rewriteQualifiers(Source);
}

} // namespace waste
