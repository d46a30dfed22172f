// Keeps the optimizer from choosing a value for a variable that has none.
//
//   int x; if (c) x = 5; use(x);     =>     int x = unset(); if (c) x = 5; use(x);
//
// On the left LLVM would make x always 5. The marks are in the bitcode that objects keep, and only
// code that follows undefined values retains them.
#pragma once

#include "llvm/IR/Instructions.h"

namespace waste {

/// Puts variables in registers. Each is unset where its life begins; one that has no such marker
/// only if FromStart.
void promoteVariables(llvm::ArrayRef<llvm::AllocaInst *> Variables, bool FromStart);

/// Marks the variables that are still in memory, for the parts that will end up in registers.
void markUnset(llvm::Function &F);
void dropUnset(llvm::Function &F);

/// The instructions before which Local has just begun its life.
llvm::SmallVector<llvm::Instruction *> birthsOf(llvm::AllocaInst &Local);

/// For a local variable or a mark. Empty if the user did not name it.
llvm::StringRef nameOfVariable(const llvm::Instruction &I);

} // namespace waste
