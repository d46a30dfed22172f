#pragma once

#include "llvm/IR/Function.h"

namespace waste {

/// Closing a loop sends the pointers that leave it through phis, which hides their objects again.
void exposeOffsetsBehindPhis(llvm::Function &F);

} // namespace waste
