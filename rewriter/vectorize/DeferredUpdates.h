// An atomic update whose result is not used tells its thread nothing, and a GPU sends it off
// without waiting. Here it would take a cache line from every other core. So the runtime collects
// such updates for each worker, and joins those to one address; see
// devrt/engine/exec/DeferredUpdates.h.
#pragma once

#include "rewriter/lower/KernelCopy.h"

namespace waste {

/// Marks all of the kernel's updates of global memory, unless it could tell that they came late.
void deferUpdates(KernelCopy &Kernel);

bool isDeferredUpdate(const llvm::Instruction &I);

/// Real is the address in the CPU's memory.
llvm::Value *emitDeferredUpdate(llvm::IRBuilderBase &B, const llvm::AtomicRMWInst &Update,
                                llvm::Value *Real, llvm::Value *Operand);

} // namespace waste
