// Sums of products of the bytes, nibbles or halves that words are packed with, as in `__dp4a`.
#pragma once

#include "rewriter/vectorize/WarpBuilder.h"

namespace waste {

/// The vector of I, if it is such a sum and the CPU makes two of its products at once. Else null.
llvm::Value *widenDotProduct(WarpBuilder &B, llvm::Instruction &I);

} // namespace waste
