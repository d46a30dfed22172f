#include "rewriter/vectorize/Prefetches.h"

#include "rewriter/ir/Primitives.h"
#include "rewriter/lower/Access.h"
#include "rewriter/vectorize/Affine.h"

using namespace llvm;

namespace waste {
namespace {

/// Fetching further ahead hides more of the wait for memory. But it takes more cache, and more is
/// fetched in vain past the end of a loop or of a worker's blocks.
constexpr uint64_t BlocksAhead = 4, TurnsAhead = 2;
/// How many earlier accesses are asked whether they have fetched a line already.
constexpr size_t RecentLines = 64;

/// Warps take turns in it, or it multiplies matrices.
bool hasLongTurns(const Loop &L) {
  return any_of(L.blocks(), [](BasicBlock *Block) {
    return any_of(*Block, [](Instruction &I) {
      std::optional<Primitive> Kind = primitiveCalledBy(I);
      return Kind == Primitive::Barrier || Kind == Primitive::Interleave ||
             Kind == Primitive::PlacedProduct;
    });
  });
}

bool shareLine(const Affine &First, const Affine &Second) {
  std::optional<int64_t> Distance = distanceBetween(First, Second);
  return Distance && *Distance > -CacheLineSize && *Distance < CacheLineSize;
}

} // namespace

Prefetches planPrefetches(Function &Body, const LoopInfo &Loops) {
  Prefetches Plan;
  SmallPtrSet<const Loop *, 8> QuickLoops;
  for (const Loop *Each : Loops.getLoopsInPreorder())
    if (!hasLongTurns(*Each))
      QuickLoops.insert(Each);
  for (BasicBlock &Block : Body) {
    const Loop *Around = Loops.getLoopFor(&Block);
    bool IsQuick = QuickLoops.contains(Around);
    uint64_t Steps = IsQuick ? IterationsAhead : Around ? TurnsAhead : BlocksAhead;
    SmallVector<Affine> Fetched;
    for (Instruction &I : Block) {
      std::optional<Access> Found = Access::of(I);
      if (!Found || Found->Object)
        continue;
      Affine Address = expandAddress(*Found->Address, Body.getDataLayout());
      if (any_of(ArrayRef(Fetched).take_back(RecentLines),
                 [&](const Affine &Old) { return shareLine(Old, Address); }))
        continue;
      Fetched.push_back(std::move(Address));
      IRBuilder<> B(&I);
      // The CPU follows a loop with a fixed step by itself.
      if (Value *Growth = emitGrowth(B, *Found->Address, Loops);
          Growth && !(IsQuick && isa<Constant>(Growth)))
        Plan[&I] = B.CreateMul(Growth, B.getInt64(Steps));
    }
  }
  return Plan;
}

} // namespace waste
