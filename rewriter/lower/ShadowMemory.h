// The shadows of what one function reads and writes.
//
// A shared variable, and a local one that only this function uses, has a twin that holds its
// undefined bits. Each access is repeated on the twin, and vectorizes as the first does. The
// runtime knows all other memory, but hears only of the accesses that leave a window of written
// bytes.
#pragma once

#include "rewriter/lower/Access.h"
#include "rewriter/lower/Shadows.h"

#include "llvm/ADT/MapVector.h"

namespace waste {

class ShadowMemory {
public:
  ShadowMemory(KernelCopy &Kernel, llvm::Function &F, ShadowBuilder &B);

  /// False if it reads what is always defined.
  static bool mayReadUndefined(const Access &A);

  Shadow read(const Access &A);
  void write(const Access &A, Shadow Stored, bool MayBePadding);
  /// Gives the shadow of the old value.
  Shadow update(const Access &A, Shadow Operand);
  /// For a pointer that is given to code which we do not see.
  void lend(llvm::CallInst &Call, llvm::Value *Pointer);

  /// The variable of a twinned local that A reads, as its origin and name.
  struct Variable {
    llvm::Constant *From = nullptr;
    llvm::StringRef Name;
  };
  Variable variableOf(const Access &A) const { return Locals.lookup(A.Object).Whole; }

  void finish();

private:
  struct Twin {
    llvm::AllocaInst *Bits = nullptr;
    llvm::AllocaInst *From = nullptr; ///< Of the last undefined value to be stored anywhere in it.
    uint32_t ElementSize = 0;
    Variable Whole;
  };

  void addLocal(llvm::AllocaInst &Local);
  void unset(const Twin &Of, llvm::Instruction &Birth);
  /// Null if it has no twin.
  llvm::Value *twinPointer(const Access &A);
  llvm::Value *loadTwin(const Access &A);
  Shadow ask(const Access &A, abi::ValueRole Role, Shadow Given, llvm::Value *Condition);

  KernelCopy &Kernel;
  llvm::Function &F;
  ShadowBuilder &B;
  llvm::MapVector<const llvm::Value *, Twin> Locals;
  llvm::DenseMap<const llvm::Value *, llvm::Value *> SharedTwins;
  llvm::SmallVector<std::pair<const llvm::Value *, llvm::Instruction *>> Births;
};

} // namespace waste
