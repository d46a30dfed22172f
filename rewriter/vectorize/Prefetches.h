// Works out where each access to global memory will go a little later.
//
// A GPU hides the wait for memory behind other warps. A CPU has to fetch ahead, and its own
// prefetchers lose track of tiles, and of loops in which warps take turns. But an address is nearly
// always linear in blockIdx.x and in the loop's counter, and a worker takes consecutive blocks.
#pragma once

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IRBuilder.h"

namespace waste {

class WarpBuilder;
struct Access;

constexpr int64_t CacheLineSize = 64;

/// How far a warp fetches ahead in a loop that it runs by itself. Such turns are short, so it takes
/// many to cover the wait for memory.
constexpr uint64_t IterationsAhead = 16;

/// For an access, an i64 that is computed before it: the bytes from its address to the later one.
using Prefetches = llvm::DenseMap<const llvm::Instruction *, llvm::Value *>;

Prefetches planPrefetches(llvm::Function &Body, const llvm::LoopInfo &Loops);

void emitPrefetch(llvm::IRBuilderBase &B, llvm::Value *At);

/// For an address that is no sum of terms, such as a wrapped index or a texel's. The code notes how
/// far it moved since the last block, and expects the same again.
void emitLearnedPrefetch(WarpBuilder &B, const Access &A, llvm::Type *Unit, llvm::Value *Memory,
                         llvm::Value *Offsets);

} // namespace waste
