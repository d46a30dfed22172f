// What PTX adds to the steps of lowering. Each has a file of its own.
#pragma once

#include "llvm/ADT/StringRef.h"

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace waste {

/// An `asm` statement that cannot be expanded stays, with the reason in this attribute.
constexpr llvm::StringLiteral PtxProblemAttribute = "waste-ptx-problem";

/// How the names begin of the globals that stand for registers which outlast an `asm` statement.
constexpr llvm::StringLiteral LastingRegisterPrefix = "waste.ptx.register.";

/// Marks a function that must be inlined, however large.
constexpr llvm::StringLiteral NeedsInliningAttribute = "waste-needs-inlining";

/// Replaces `asm` statements with what their PTX means.
void expandAsmStatements(llvm::Module &M);

/// Whether an `asm` statement of F may jump to another. Until they are expanded, its variables must
/// then stay in memory, since its control flow does not show that jump.
bool mayJumpBetweenStatements(const llvm::Function &F);

/// Forces the inlining without which `exit` and lasting registers would not work.
void requirePtxInlining(llvm::Module &M);

/// After inlining, gives F its own lasting registers, and its meaning to `exit`.
void finishPtx(llvm::Function &F);

/// Turns PTX's arithmetic on the address of a variable back into arithmetic on a pointer to it.
void recoverPointers(llvm::Function &F);

} // namespace waste
