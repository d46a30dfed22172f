// Decides which kernels are compiled ahead of time, from their sizes alone.
#pragma once

#include "rewriter/lower/KernelCopy.h"

namespace waste {

/// For each kernel, about how many instructions it has once it is inlined and unrolled.
std::vector<uint64_t> estimateSizes(llvm::Module &Device, llvm::ArrayRef<llvm::Function *> Kernels);

/// Which kernels go through the shared passes, given their estimated sizes.
std::vector<bool> chooseToOptimize(llvm::ArrayRef<uint64_t> Sizes);

/// What one row width of a kernel costs to vectorize and generate, after the shared passes.
uint64_t costOfVersion(const KernelCopy &Kernel);

struct KernelDemand {
  uint64_t Cost;     ///< Of each version.
  unsigned Versions; ///< The first is the most likely to run.
};

/// How many of each kernel's versions are made. AreAll says whether the file has no others.
std::vector<unsigned> chooseVersions(llvm::ArrayRef<KernelDemand> Kernels, bool AreAll);

} // namespace waste
