// Brings a warp's code, as it has been emitted, into valid SSA form.
#pragma once

#include "llvm/IR/Instructions.h"

namespace waste {

/// It holds Initial until it is written, also in each new turn of a loop around Reader.
struct Variable {
  llvm::AllocaInst *Memory;
  llvm::Constant *Initial;
  llvm::BasicBlock *Reader;
};

/// Puts the variables in registers, and makes every definition dominate its uses.
void restoreSsaForm(llvm::Function &F, llvm::ArrayRef<Variable> Variables);

} // namespace waste
