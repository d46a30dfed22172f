// Marks the copies of structs, so that their pieces are still known once they are taken apart.
#pragma once

namespace llvm {
class Instruction;
class Module;
} // namespace llvm

namespace waste {

/// Lets later steps know the pieces of a struct's copy when the optimizer has taken it apart.
void markStructCopies(llvm::Module &M);
void markAsStructCopy(llvm::Instruction &I);

/// Whether I is, or is a piece of, a marked copy.
bool isStructCopy(const llvm::Instruction &I);

} // namespace waste
