// Lets the operations of a large kernel that have the same code share one copy of it.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SmallVector.h"

namespace llvm {
class BasicBlock;
class Function;
class LoopInfo;
} // namespace llvm

namespace waste {

/// Anything shorter is no more code than its call.
constexpr unsigned MinSharedInstructions = 6;

/// The blocks that can be reached from First before After. Nothing else branches into them.
struct Stretch {
  llvm::BasicBlock *First, *After;
};

/// The blocks of a thread's code whose operations are to be shared. There are none unless it is
/// large, and those of the innermost loops come last.
llvm::DenseSet<const llvm::BasicBlock *> chooseCompactBlocks(llvm::ArrayRef<llvm::BasicBlock *> All,
                                                             const llvm::LoopInfo &Loops);

/// Replaces stretches that differ only in their inputs and constants by calls of one function, and
/// returns those functions.
llvm::SmallVector<llvm::Function *> shareRepeats(llvm::ArrayRef<Stretch> Stretches);

} // namespace waste
