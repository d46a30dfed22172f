#include "rewriter/vectorize/Prefetches.h"

#include "rewriter/ir/Primitives.h"
#include "rewriter/lower/Access.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace waste {
namespace {

constexpr uint64_t BlocksAhead = 4, TurnsAhead = 2;
constexpr int64_t LineSize = 64;

/// How much a value grows from one turn of a loop to the next, or with no loop, from one block to
/// the next. Null stands for 0, and for what is not linear: a wrong prefetch does no harm.
class Slope {
public:
  Slope(Instruction &Place, const Loop *Around) : B(&Place), Around(Around) {}

  Value *of(Value *V, unsigned Depth = 12) {
    auto *I = dyn_cast<Instruction>(V);
    if (!I || Depth == 0 || (Around && !Around->contains(I)))
      return nullptr;
    if (primitiveCalledBy(*I) == Primitive::Register)
      return !Around && primitiveIndex(*I) == BlockIdx ? B.getInt64(1) : nullptr;
    if (auto *Phi = dyn_cast<PHINode>(I))
      return Around && Phi->getParent() == Around->getHeader() ? stepOf(*Phi) : nullptr;
    auto Operand = [&](unsigned Index) { return of(I->getOperand(Index), Depth - 1); };
    if (auto *Step = dyn_cast<GetElementPtrInst>(I))
      return add(Operand(0), offsetOf(*Step, [&](Value *Index) { return of(Index, Depth - 1); }));
    if (isa<SExtInst, ZExtInst, TruncInst, FreezeInst>(I))
      return Operand(0);
    if (match(I, m_AddLike(m_Value(), m_Value())))
      return add(Operand(0), Operand(1));
    if (const APInt * Amount; match(I, m_Shl(m_Value(), m_APInt(Amount))))
      return times(Operand(0), B.getInt64(uint64_t{1} << Amount->getLimitedValue(63)));
    if (I->getOpcode() == Instruction::Mul)
      return add(times(Operand(0), I->getOperand(1)), times(Operand(1), I->getOperand(0)));
    return I->getOpcode() == Instruction::Sub ? Operand(0) : nullptr;
  }

  Value *times(Value *Growth, Value *Factor) {
    return Growth ? B.CreateMul(Growth, widened(Factor)) : nullptr;
  }

private:
  Value *widened(Value *V) { return B.CreateSExtOrTrunc(V, B.getInt64Ty()); }

  Value *add(Value *First, Value *Second) {
    return First && Second ? B.CreateAdd(First, Second) : First ? First : Second;
  }

  Value *offsetOf(GetElementPtrInst &Step, function_ref<Value *(Value *)> OfIndex) {
    Value *Sum = nullptr;
    for (auto Index = gep_type_begin(Step); Index != gep_type_end(Step); ++Index)
      if (!Index.isStruct())
        Sum = add(Sum, times(OfIndex(Index.getOperand()),
                             B.getInt64(Index.getSequentialElementStride(Step.getDataLayout()))));
    return Sum;
  }

  Value *stepOf(PHINode &Counter) {
    auto Fixed = [&](Value *Step) {
      return Around->isLoopInvariant(Step) ? widened(Step) : nullptr;
    };
    Value *Next = Counter.getIncomingValueForBlock(Around->getLoopLatch()), *Step = nullptr;
    if (match(Next, m_c_Add(m_Specific(&Counter), m_Value(Step))))
      return Fixed(Step);
    auto *Moved = dyn_cast<GetElementPtrInst>(Next);
    return Moved && Moved->getPointerOperand() == &Counter ? offsetOf(*Moved, Fixed) : nullptr;
  }

  IRBuilder<> B;
  const Loop *Around;
};

bool warpsTakeTurnsIn(const Loop &L) {
  return any_of(L.blocks(), [](BasicBlock *Block) {
    return any_of(*Block, [](Instruction &I) {
      std::optional<Primitive> Kind = primitiveCalledBy(I);
      return Kind == Primitive::Barrier || Kind == Primitive::Interleave;
    });
  });
}

} // namespace

Prefetches planPrefetches(Function &Body, const LoopInfo &Loops) {
  Prefetches Plan;
  for (BasicBlock &Block : Body) {
    const Loop *Around = Loops.getLoopFor(&Block);
    bool RunsAlone = Around && !warpsTakeTurnsIn(*Around);
    uint64_t Steps = RunsAlone ? IterationsAhead : Around ? TurnsAhead : BlocksAhead;
    SmallVector<std::pair<const Value *, int64_t>> Fetched;
    auto IsOnNewLine = [&](const Value *Address) {
      int64_t Offset = 0;
      const Value *Base = GetPointerBaseWithConstantOffset(Address, Offset, Body.getDataLayout());
      if (any_of(Fetched, [&](auto &Old) {
            return Old.first == Base && std::abs(Old.second - Offset) < LineSize;
          }))
        return false;
      Fetched.emplace_back(Base, Offset);
      return true;
    };
    for (Instruction &I : Block)
      if (std::optional<Access> Found = Access::of(I);
          Found && !Found->Object && IsOnNewLine(Found->Address)) {
        Slope Growth(I, Around);
        Value *Distance = Growth.times(Growth.of(Found->Address),
                                       ConstantInt::get(Type::getInt64Ty(I.getContext()), Steps));
        // The CPU follows a loop with a fixed step by itself.
        if (Distance && !(RunsAlone && isa<Constant>(Distance)))
          Plan[&I] = Distance;
      }
  }
  return Plan;
}

} // namespace waste
