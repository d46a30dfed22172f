// Turns the steps of a PTX function into device IR.
#pragma once

#include "devrt/ptx/Program.h"
#include "rewriter/ptx/OperationLibrary.h"

#include "llvm/IR/IRBuilder.h"

namespace waste {

/// Marks the casts from PTX's integer addresses to pointers.
constexpr llvm::StringLiteral PtxAddressMark = "waste.ptx.address";

/// Keeps the names of PTX apart from those that mean something in device IR.
constexpr const char *PtxSymbolPrefix = "ptx.";

/// How the parts of a PTX program appear in a module.
class ProgramBinding {
public:
  ProgramBinding(llvm::Module &M, const ptx::Program &Whole) : M(M), Whole(Whole), Operations(M) {}

  /// Defines it on first use. One that is not defined may be the module's own.
  llvm::GlobalVariable *variable(uint32_t Index);

  llvm::Module &M;
  const ptx::Program &Whole;
  OperationLibrary Operations;
  llvm::DenseMap<uint32_t, llvm::Function *> Functions;

private:
  llvm::DenseMap<uint32_t, llvm::GlobalVariable *> Variables;
};

/// Emits at the end of the builder's block, and leaves the builder after the last step.
class StepTranslator {
public:
  StepTranslator(llvm::IRBuilderBase &B, ProgramBinding &Binding, const ptx::Function &Source);

  /// Keeps a register in memory of the caller's choosing.
  void bind(ptx::Register Id, llvm::Value *Memory) { Registers[Id] = Memory; }
  llvm::Value *read(ptx::Register Id);
  /// Takes a value of any type that has the register's width.
  void write(ptx::Register Id, llvm::Value *Result);

  void translate(const ptx::Step &Each);
  llvm::BasicBlock *blockOf(uint32_t Label);

  /// Those that hold registers.
  llvm::SmallVector<llvm::AllocaInst *> Slots;

private:
  llvm::AllocaInst *allocate(llvm::Type *Kept);
  llvm::Value *memoryOf(ptx::Register Id);
  llvm::Type *typeOf(ptx::Register Id) const;
  llvm::SmallVector<llvm::Value *> arguments(const ptx::Step &Each, size_t First = 0);
  void startBlock();

  llvm::Value *pointerOf(const ptx::Step &Access);
  void narrowScope(const ptx::Step &Each, bool Begins);
  void access(const ptx::Step &Each);
  void load(const ptx::Step &Each);
  void store(const ptx::Step &Each);
  void atomic(const ptx::Step &Each);
  llvm::Value *pack(llvm::ArrayRef<llvm::Value *> Parts);
  void call(const ptx::Step &Each);
  void service(const ptx::Step &Each);
  llvm::Value *callPrimitive(llvm::StringRef Name, llvm::Type *Result,
                             llvm::ArrayRef<llvm::Value *> Arguments = {});

  llvm::IRBuilderBase &B;
  ProgramBinding &Binding;
  const ptx::Function &Source;
  llvm::Function &Host;
  /// The memory of a variable, or the value of a temporary.
  std::vector<llvm::Value *> Registers;
  std::vector<llvm::Value *> Locals;
  std::vector<llvm::BasicBlock *> Labels;
};

/// Reinterprets a value, or cuts or extends its bits.
llvm::Value *castBits(llvm::IRBuilderBase &B, llvm::Value *V, llvm::Type *To);

} // namespace waste
