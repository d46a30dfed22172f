// Every pass between a device module and vector code, by name and in order. The compiler and the
// JIT run the list a stage at a time, and waste-opt runs any part of it.
#pragma once

#include "rewriter/vectorize/KernelVersion.h"

#include <variant>

namespace waste {

enum class Stage : uint8_t {
  Shared,   ///< Once for the module, whatever the engine.
  Kernel,   ///< On each KernelCopy, which is all that scalar code is made from.
  Interior, ///< On the KernelVersion for interior blocks.
  Warps,    ///< On every KernelVersion.
  Code,     ///< On all that an engine has made of a kernel, before it is described.
  Final     ///< On all engines' code.
};

struct NamedPass {
  using OnModule = llvm::Error (*)(Program &);
  using OnFunction = void (*)(Program &, llvm::Function &);
  using OnKernel = void (*)(KernelCopy &);
  using OnVersion = void (KernelVersion::*)();

  /// For each of the module's functions, unless it takes the module.
  llvm::Error run(Program &Whole) const;

  Stage In;
  llvm::StringLiteral Name;
  std::variant<OnModule, OnFunction, OnKernel, OnVersion> Action;
  bool (*IsWanted)(const Program &) = nullptr; ///< Null for always.
};

llvm::ArrayRef<NamedPass> allPasses();

llvm::Error runSharedPasses(Program &Whole);
void runKernelPasses(KernelCopy &Kernel);
void runVersionPasses(Stage Wanted, KernelVersion &Version);
void runCodePasses(Program &Whole, llvm::Function &Entry);
void runFinalPasses(Program &Whole);

} // namespace waste
