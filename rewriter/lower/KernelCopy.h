// One kernel with its own copy of every function it calls, and so with its own layout of shared
// memory and its own windows. The engines make their code from this.
#pragma once

#include "rewriter/lower/Program.h"

#include "llvm/IR/IRBuilder.h"

#include <map>

namespace waste {

struct SharedSlot {
  std::string Name;
  uint32_t Offset, Size;
  bool IsDynamic;
};

/// An engine's code for a kernel; see abi::Code.
struct EngineCode {
  llvm::Function *Entry;
  uint32_t RowWidth, Flags;
  uint32_t WarpFrameSize = 0;
};

uint32_t localSizeOf(const llvm::AllocaInst &Local);

/// An empty function for part of Owner's work, named after it and for the same CPU.
llvm::Function *createHelper(llvm::Function &Owner, const llvm::Twine &Suffix,
                             llvm::FunctionType *Type);

class KernelCopy {
public:
  KernelCopy(Program &Whole, llvm::Function &Kernel);

  Program &program() const { return Whole; }
  const KernelInfo &info() const { return Info; }
  llvm::ArrayRef<llvm::Function *> functions() const { return Functions; }
  llvm::Function &body() const { return *Functions.front(); }
  llvm::ArrayRef<llvm::Function *> callees() const {
    return llvm::ArrayRef(Functions).drop_front();
  }

  /// Old stays in the module.
  void replace(llvm::Function &Old, llvm::Function &New) { *llvm::find(Functions, &Old) = &New; }

  /// Added to the index of a shared variable, this names its undefined bits.
  static constexpr uint32_t ShadowSlot = 1U << 31;

  uint32_t paramsSize() const;
  uint32_t staticSharedSize() const;
  /// Only until an engine uses the functions up.
  uint32_t localSize() const;
  const SharedSlot &sharedSlot(const llvm::Value &SharedCall) const;
  /// Null unless it is a shared variable that the kernel uses.
  const SharedSlot *findSharedSlot(const llvm::GlobalVariable &Variable) const;

  /// An empty function of type abi::Entry.
  llvm::Function *declareEntry(const llvm::Twine &Suffix) const;
  /// The same, which takes over Source's debug information.
  llvm::Function *createEntry(llvm::Function &Source, const llvm::Twine &Suffix) const;

  /// The value of a primitive that does not depend on the thread, or null for any other.
  llvm::Value *emitBlockValue(llvm::IRBuilderBase &B, llvm::Value *Block, llvm::CallInst &Call);

  uint32_t windowFor(const llvm::Value *Origin, const abi::Site &Access);
  llvm::Constant *site(const llvm::Instruction &Place, const abi::Site &Access = {},
                       llvm::StringRef ObjectName = "");
  /// Null for a meeting whose place the runtime does not need.
  llvm::Constant *siteOfMeeting(const llvm::CallInst &Call);

  /// The abi::AsyncSite.
  llvm::Constant *siteOfAsync(const llvm::CallInst &Call);

  /// The abi::Code. All of the kernel's code must have been made by now.
  llvm::Constant *describe(const EngineCode &Code);

private:
  void bindSymbols(llvm::Function &F);
  void layOutShared();

  Program &Whole;
  KernelInfo Info;
  llvm::SmallVector<llvm::Function *> Functions;
  llvm::SmallVector<llvm::GlobalVariable *> SharedVariables;
  llvm::SmallVector<SharedSlot> SharedSlots;
  uint32_t DynamicSharedOffset = 0;
  std::map<std::tuple<const llvm::Value *, uint32_t, uint8_t, abi::AccessKind>, uint32_t> Windows;
};

} // namespace waste
