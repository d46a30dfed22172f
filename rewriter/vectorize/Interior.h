// A second version of a kernel, for the blocks that lie well inside its data.
#pragma once

#include "rewriter/lower/KernelCopy.h"

namespace waste {

/// A function of type abi::Entry that so far only finds out whether its block is interior.
struct InteriorTest {
  llvm::Function *Entry;
  llvm::BasicBlock *End;
  llvm::Value *Passes;
  unsigned WarpsInOrder = 0; ///< How many it must find in their own order, which a seed changes.
};

/// Rewrites Body, a canonical copy of the kernel, to suit only the blocks that pass the test. Their
/// warps are full. Nothing if that would gain too little. With a Shape, only blocks of that one
/// pass.
std::optional<InteriorTest> assumeInterior(KernelCopy &Kernel, llvm::Function &Body,
                                           unsigned RowWidth, std::optional<abi::Dim3> Shape);

/// Whether one call runs all of a block's warps, with no fibers.
inline bool runsWholeBlocks(const EngineCode &Code) {
  return !(Code.Flags & (abi::HasBarriers | abi::Yields));
}

/// Code that runs each block by one of the two.
EngineCode chooseByBlock(const InteriorTest &Test, const EngineCode &Interior,
                         const EngineCode &General, Target &Cpu);

} // namespace waste
