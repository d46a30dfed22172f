// A device module on its way to CPU code: first the passes that all engines share, then any number
// of engines for each kernel.
#pragma once

#include "devrt/base/abi/JitABI.h"
#include "rewriter/ir/DeviceModule.h"
#include "rewriter/lower/Records.h"
#include "rewriter/lower/Variables.h"
#include "rewriter/target/Target.h"

namespace waste {

class Program {
public:
  Program(llvm::Module &M, Target &Cpu, abi::Variant Way = {}, llvm::StringRef OnlyKernel = "");

  /// Those that no kernel calls, directly or not.
  void eraseUncalledFunctions();
  /// Defines Name as Description, and removes all that it does not reach.
  llvm::GlobalVariable &keepOnly(llvm::Constant *Description, llvm::StringRef Name);

  llvm::Module &M;
  Target &Cpu;
  const abi::Variant Way;
  const std::string OnlyKernel; ///< Empty if all are wanted.
  const DeviceOptions Options;
  const VariableTable Variables;
  RecordBuilder Records;
  llvm::SmallVector<llvm::Function *> Kernels;
  llvm::SmallVector<llvm::Constant *> EventSites;
  bool Flushes = false; ///< Whether any function flushes denormals.
};

/// Roots and the defined functions that they call, directly or not.
llvm::SmallVector<llvm::Function *> reachableFunctions(llvm::ArrayRef<llvm::Function *> Roots);

} // namespace waste
