// Keeps shared memory in registers, where straight code reaches it at constant places.
#pragma once

#include "rewriter/target/Target.h"

#include "llvm/IR/Function.h"

namespace waste {

/// Entry is an abi::Entry that runs a whole block. Returns whether it has changed.
bool holdSharedLines(llvm::Function &Entry, const Target &Cpu);

} // namespace waste
