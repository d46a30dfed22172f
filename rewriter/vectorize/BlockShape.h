// Code for blocks of one shape, which the kernel's launches have given away.
#pragma once

#include "rewriter/lower/KernelCopy.h"

namespace waste {

/// Nothing unless there is such a shape, and it fills its warps with rows of this width.
std::optional<abi::Dim3> expectedBlock(const KernelCopy &Kernel, unsigned RowWidth);

/// Makes blockDim a constant in F, and unrolls the loops that gain by it.
void assumeBlock(llvm::Function &F, abi::Dim3 Block, Target &Cpu);

} // namespace waste
