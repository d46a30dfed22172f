// Finds, without inlining or optimizing, the kernels that lowering is sure to take.
#pragma once

#include "rewriter/lower/Parts.h"

namespace waste {

class Screening {
public:
  /// Leaves the code of Device fit for nothing else.
  explicit Screening(llvm::Module &Device);

  /// The most that Kernel's shared variables can take. Nothing if it may have an error, which only
  /// lowering can tell from dead code.
  std::optional<uint32_t> sharedSizeIfFaultless(llvm::Function &Kernel);

private:
  std::optional<Reach> Reached;
  llvm::DenseSet<const llvm::GlobalObject *> Doubtful;
  uint64_t MaxSharedSize;
};

} // namespace waste
