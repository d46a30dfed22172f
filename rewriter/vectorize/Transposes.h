// Turns the memory of a warp's runs into a vector for each of their units, and back.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

namespace llvm {
class IRBuilderBase;
class Value;
} // namespace llvm

namespace waste {

using Vectors = llvm::SmallVector<llvm::Value *, 8>;

/// All holds the runs of a warp's lanes one after another. The CPU's registers have VectorBits.
Vectors unitsOfRuns(llvm::IRBuilderBase &B, llvm::Value *All, unsigned VectorBits);
llvm::Value *runsOfUnits(llvm::IRBuilderBase &B, llvm::ArrayRef<llvm::Value *> Units,
                         unsigned VectorBits);

} // namespace waste
