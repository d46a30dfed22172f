// Turns preprocessed CUDA into plain C++.
#pragma once

#include "rewriter/Diagnostics.h"
#include "rewriter/source/Token.h"

namespace waste {

/// The function that every rewritten launch calls first.
constexpr llvm::StringLiteral PushConfiguration = "__cudaPushCallConfiguration";

/// `k<<<c>>>(a)` becomes `(push(c) ? (void)0 : (void)k(a))`.
void rewriteLaunches(TokenizedSource &Source, Diagnostics &Diags);

/// Execution and memory spaces become attributes.
void rewriteQualifiers(TokenizedSource &Source);

/// Inline PTX becomes an `asm` statement that Clang accepts for x86-64.
void rewriteInlinePtx(TokenizedSource &Source);

/// Drops each `#pragma unroll` that no loop follows, as nvcc does.
void dropStrayUnrollPragmas(TokenizedSource &Source);

inline void rewriteToPlainCpp(TokenizedSource &Source, Diagnostics &Diags) {
  dropStrayUnrollPragmas(Source);
  rewriteLaunches(Source, Diags);
  rewriteQualifiers(Source);
  rewriteInlinePtx(Source);
}

} // namespace waste
