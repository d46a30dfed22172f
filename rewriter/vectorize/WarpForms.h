// The functions that are not inlined, as code for a warp.
#pragma once

#include "rewriter/vectorize/Shapes.h"

#include <deque>

namespace waste {

class KernelCopy;
class WarpBuilder;

/// Those that one version of a kernel calls, directly or not.
class WarpForms {
public:
  /// What they have in common with that version.
  struct Settings {
    unsigned RowWidth, SubRows;
    uint32_t Flags;
    bool PartsLanes;
  };

  WarpForms(KernelCopy &Kernel, Settings Common) : Kernel(Kernel), Common(Common) {}

  /// Sets B.Kept.
  void emitCall(WarpBuilder &B, llvm::CallInst &Call);
  /// Gives code to every form that has been called.
  void finish();

  KernelCopy &Kernel;
  const Settings Common;

private:
  struct Form {
    llvm::Function *Source, *Code;
    llvm::SmallVector<Shape> Parameters;
  };

  const Form &formFor(llvm::Function &Source, llvm::SmallVector<Shape> Parameters);
  void define(const Form &Wanted);

  std::deque<Form> Forms;
  llvm::DenseMap<llvm::Function *, llvm::SmallVector<const Form *, 1>> FormsBySource;
};

/// As mayPartLanes, for the lanes in any of the kernel's callees.
bool mayPartLanesInCallees(const KernelCopy &Kernel, bool KernelWaits);

} // namespace waste
