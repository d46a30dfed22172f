// Turns a function of one thread into a function of a warp, with a vector lane for each thread.
#pragma once

#include "rewriter/ir/SourceMessage.h"
#include "rewriter/lower/KernelCopy.h"

#include <variant>

namespace waste {

/// The code, or why the kernel must run on scalar fibers.
using Vectorized = std::variant<EngineCode, SourceMessage>;

/// RowWidth is that of abi::Code. Leaves the kernel fit for other widths and for scalar code.
Vectorized vectorize(KernelCopy &Kernel, unsigned RowWidth);

/// Gives F the form that Linearization and Shapes need.
void canonicalizeControlFlow(llvm::Function &F, Target &Cpu);

/// The widths that are worth compiling ahead of time, widest first.
llvm::SmallVector<unsigned> defaultRowWidths(const KernelCopy &Kernel);

} // namespace waste
