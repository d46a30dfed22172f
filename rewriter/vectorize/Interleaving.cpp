#include "rewriter/vectorize/Interleaving.h"

#include "rewriter/ir/Primitives.h"

#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace waste {
namespace {

/// Of each kind. Each loop that takes turns saves memory traffic, but the code after it is copied.
constexpr size_t MaxLoops = 4;
static_assert(isPowerOf2_64(IterationsAhead));

bool dependsOnGridDim(const Value *V, unsigned Depth = 4) {
  if (primitiveCalledBy(*V) == Primitive::Register)
    return primitiveIndex(*V) >= GridDim && primitiveIndex(*V) < LaneId;
  return Depth && isa<BinaryOperator, CastInst>(V) &&
         any_of(cast<User>(V)->operands(),
                [&](const Value *Operand) { return dependsOnGridDim(Operand, Depth - 1); });
}

bool holdsAny(const Loop &L, function_ref<bool(Instruction &)> IsWanted) {
  return any_of(L.blocks(), [&](BasicBlock *Block) { return any_of(*Block, IsWanted); });
}

/// Only loops that are neither in another nor round one, and whose warps do not take turns yet.
SmallVector<Loop *> findLoops(const LoopInfo &Loops, function_ref<bool(const Loop &)> IsWanted) {
  auto IsStop = [](Instruction &I) {
    std::optional<Primitive> Kind = primitiveCalledBy(I);
    return Kind && (isBarrier(*Kind) || Kind == Primitive::Interleave);
  };
  SmallVector<Loop *> Found;
  for (Loop *L : Loops)
    if (Found.size() < MaxLoops && L->isInnermost() && !holdsAny(*L, IsStop) && IsWanted(*L))
      Found.push_back(L);
  return Found;
}

} // namespace

bool interleaveGridStrideLoops(const LoopInfo &Loops) {
  SmallVector<Loop *> Found = findLoops(Loops, [](const Loop &L) {
    return any_of(L.getHeader()->phis(), [&](PHINode &Phi) {
      auto *Step = dyn_cast<Instruction>(Phi.getIncomingValueForBlock(L.getLoopLatch()));
      return Step && isa<BinaryOperator, GetElementPtrInst>(Step) &&
             any_of(Step->operands(), [](Value *Operand) { return dependsOnGridDim(Operand); });
    });
  });
  for (const Loop *L : Found) {
    IRBuilder<> B(L->getHeader(), L->getHeader()->getFirstInsertionPt());
    createPrimitive(B, Primitive::Interleave);
  }
  return !Found.empty();
}

bool interleaveColumnWalks(LoopInfo &Loops, const Prefetches &Ahead) {
  SmallVector<Loop *> Found = findLoops(Loops, [&](const Loop &L) {
    return holdsAny(L, [&](Instruction &I) { return Ahead.contains(&I); });
  });
  for (Loop *L : Found) {
    IRBuilder<> B(L->getHeader(), L->getHeader()->getFirstInsertionPt());
    PHINode *Turn = B.CreatePHI(B.getInt32Ty(), 2);
    Value *Next = B.CreateAdd(Turn, B.getInt32(1));
    Turn->addIncoming(B.getInt32(0), L->getLoopPreheader());
    Turn->addIncoming(Next, L->getLoopLatch());
    Value *IsDue = B.CreateIsNull(B.CreateAnd(Next, IterationsAhead - 1));
    B.SetInsertPoint(
        SplitBlockAndInsertIfThen(IsDue, B.GetInsertPoint(), false, nullptr, nullptr, &Loops));
    createPrimitive(B, Primitive::Interleave);
  }
  return !Found.empty();
}

} // namespace waste
