// Chooses how a kernel runs, and makes that code.
#pragma once

#include "rewriter/ir/SourceMessage.h"
#include "rewriter/lower/KernelCopy.h"

namespace waste {

struct KernelCodes {
  llvm::SmallVector<llvm::Constant *> Descriptions; ///< An abi::Code each.
  std::optional<SourceMessage> WhyScalar;
  uint32_t Flags = 0; ///< Of the first.
  uint32_t LocalSize = 0;
};

/// Vector code for each of RowWidths, or scalar code if there are none or the kernel must not be
/// vectorized. The shared passes must have run.
KernelCodes makeCodes(KernelCopy &Kernel, llvm::ArrayRef<unsigned> RowWidths);

} // namespace waste
