#include "rewriter/vectorize/Affine.h"

#include "rewriter/ir/LlvmRelease.h"
#include "rewriter/ir/Primitives.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace waste {
namespace {

/// Sums share their operands, so following them can take exponential time. Beyond these limits an
/// access loses only its group or its prefetch.
constexpr unsigned MaxExpansions = 256, MaxGrowthDepth = 12;

bool fitsIn64Bits(const Value &V) {
  return V.getType()->isPointerTy() ||
         (V.getType()->isIntegerTy() && V.getType()->getIntegerBitWidth() <= 64);
}

Affine sumOf(ArrayRef<Term> Terms) {
  Affine Sum;
  for (const Term &Each : Terms)
    if (auto *Number = dyn_cast<ConstantInt>(Each.Variable); Number && Each.isPlain())
      Sum.Constant = wrappingSum(Sum.Constant, wrappingProduct(Number->getSExtValue(), Each.Scale));
    else
      Sum.Terms.push_back(Each);
  return Sum;
}

std::optional<Affine> ofElement(GEPOperator &Element, const DataLayout &Layout) {
  OffsetTerms Indices;
  APInt Offset(64, 0);
  if (!Element.collectOffset(Layout, 64, Indices, Offset))
    return std::nullopt;
  Affine Sum{Offset.getSExtValue(), {{Element.getPointerOperand()}}};
  for (auto &[Index, Size] : Indices)
    Sum.Terms.push_back({Index, Size.getSExtValue(),
                         Index->getType()->isIntegerTy(64) ? Widening::None : Widening::Signed});
  return Sum;
}

Affine ofProduct(Value *Left, Value *Right) {
  if (isa<ConstantInt>(Left))
    std::swap(Left, Right);
  if (auto *Number = dyn_cast<ConstantInt>(Right))
    return sumOf(Term{Left, Number->getSExtValue()});
  return sumOf(Term{.Variable = Left, .Factor = Right});
}

/// A widened sum is the sum of its widened parts, if it does not wrap.
std::optional<Affine> ofWidened(const Term &Whole, bool KeepsIndices) {
  const bool IsSigned = Whole.Widened == Widening::Signed;
  Value *Left = nullptr, *Right = nullptr;
  if (!match(Whole.Variable, m_DisjointOr(m_Value(Left), m_Value(Right))) &&
      !(IsSigned ? match(Whole.Variable, m_NSWAdd(m_Value(Left), m_Value(Right)))
                 : match(Whole.Variable, m_NUWAdd(m_Value(Left), m_Value(Right)))))
    return std::nullopt;
  if (const auto *Number = dyn_cast<ConstantInt>(Right))
    return Affine{IsSigned ? Number->getSExtValue() : static_cast<int64_t>(Number->getZExtValue()),
                  {{Left, 1, Whole.Widened}}};
  if (KeepsIndices)
    return std::nullopt;
  return Affine{0, {{Left, 1, Whole.Widened}, {Right, 1, Whole.Widened}}};
}

std::optional<Affine> expandOnce(const Term &Whole, const DataLayout &Layout, bool KeepsIndices) {
  if (Whole.Widened != Widening::None)
    return ofWidened(Whole, KeepsIndices);
  // The optimizer finds only some of an array's indices not to be negative.
  if (Value *Narrow = nullptr; !Whole.Factor && match(Whole.Variable, m_NNegZExt(m_Value(Narrow))))
    return sumOf(Term{Narrow, 1, Widening::Signed});
  return Whole.Factor ? std::nullopt : Affine::of(*Whole.Variable, Layout);
}

class GrowthEmitter {
public:
  GrowthEmitter(IRBuilderBase &B, const LoopInfo &Loops)
      : B(B), Loops(Loops), Around(Loops.getLoopFor(B.GetInsertBlock())) {}

  Value *growthOf(Value *V, unsigned Depth) {
    auto *I = dyn_cast<Instruction>(V);
    if (!I || Depth == 0 || (Around && !Around->contains(I)))
      return nullptr;
    if (primitiveCalledBy(*I) == Primitive::Register)
      return !Around && primitiveIndex(*I) == BlockIdx ? B.getInt64(1) : nullptr;
    if (auto *Phi = dyn_cast<PHINode>(I)) {
      std::optional<Counter> Counting = counterOf(*Phi, Loops);
      return Counting && &Counting->Around == Around ? valueOf(Counting->Step) : nullptr;
    }
    Value *Total = nullptr;
    const Affine Sum = Affine::of(*I, I->getDataLayout()).value_or(Affine());
    for (const Term &Each : Sum.Terms) {
      Value *Growth = times(growthOf(Each.Variable, Depth - 1), Each.Factor);
      if (Each.Factor)
        Growth = plus(Growth, times(growthOf(Each.Factor, Depth - 1), Each.Variable));
      Total = plus(Total, scaled(Growth, Each.Scale));
    }
    return Total;
  }

private:
  Value *valueOf(const Affine &Sum) {
    Value *Total = Sum.Constant ? B.getInt64(Sum.Constant) : nullptr;
    for (const Term &Each : Sum.Terms)
      Total = plus(Total, scaled(times(widened(Each.Variable), Each.Factor), Each.Scale));
    return Total;
  }

  Value *widened(Value *V) { return B.CreateSExtOrTrunc(V, B.getInt64Ty()); }
  Value *plus(Value *X, Value *Y) { return X && Y ? B.CreateAdd(X, Y) : X ? X : Y; }
  Value *times(Value *X, Value *Factor) {
    return X && Factor ? B.CreateMul(X, widened(Factor)) : X;
  }
  Value *scaled(Value *X, int64_t Scale) { return Scale == 1 ? X : times(X, B.getInt64(Scale)); }

  IRBuilderBase &B;
  const LoopInfo &Loops;
  const Loop *Around;
};

} // namespace

std::optional<Affine> Affine::of(Value &V, const DataLayout &Layout) {
  auto *Operation = dyn_cast<Operator>(&V);
  if (!Operation || !fitsIn64Bits(V) ||
      !all_of(Operation->operands(), [](Value *Operand) { return fitsIn64Bits(*Operand); }))
    return std::nullopt;
  if (auto *Element = dyn_cast<GEPOperator>(&V))
    return ofElement(*Element, Layout);

  Value *Left = nullptr, *Right = nullptr;
  const APInt *Amount = nullptr;
  if (match(&V, m_AddLike(m_Value(Left), m_Value(Right))))
    return sumOf({{Left}, {Right}});
  if (match(&V, m_Sub(m_Value(Left), m_Value(Right))))
    return sumOf({{Left}, {Right, -1}});
  if (match(&V, m_Not(m_Value(Right))))
    return Affine{-1, {{Right, -1}}};
  if (match(&V, m_Mul(m_Value(Left), m_Value(Right))))
    return ofProduct(Left, Right);
  if (match(&V, m_Shl(m_Value(Left), m_APInt(Amount))) && Amount->ult(Amount->getBitWidth()))
    return sumOf(Term{Left, static_cast<int64_t>(uint64_t{1} << Amount->getZExtValue())});
  if (isa<SExtInst, ZExtInst>(V))
    return sumOf(Term{Operation->getOperand(0), 1,
                      isa<SExtInst>(V) ? Widening::Signed : Widening::Unsigned});
  if (isa<TruncInst, FreezeInst, PtrToIntInst>(V) ||
      (isa<IntToPtrInst>(V) && Operation->getOperand(0)->getType()->isIntegerTy(64)))
    return sumOf(Term{Operation->getOperand(0)});
  return std::nullopt;
}

std::optional<Affine> Affine::without(const Value &V) const {
  Affine Rest = *this;
  auto *Found = find_if(Rest.Terms, [&](const Term &Each) {
    return Each.Variable == &V && Each.Scale == 1 && Each.isPlain();
  });
  if (Found == Rest.Terms.end())
    return std::nullopt;
  Rest.Terms.erase(Found);
  return Rest;
}

std::optional<Counter> counterOf(PHINode &Phi, const LoopInfo &Loops) {
  if (!Loops.isLoopHeader(Phi.getParent()))
    return std::nullopt;
  const Loop &L = *Loops.getLoopFor(Phi.getParent());
  assert(L.getLoopPreheader() && L.getLoopLatch() && "a loop has one way in and one way round");
  std::optional<Affine> Next =
      Affine::of(*Phi.getIncomingValueForBlock(L.getLoopLatch()), Phi.getDataLayout());
  std::optional<Affine> Step = Next ? Next->without(Phi) : std::nullopt;
  if (!Step ||
      !all_of(Step->Terms, [&](const Term &Each) { return L.isLoopInvariant(Each.Variable); }))
    return std::nullopt;
  return Counter{L, Phi.getIncomingValueForBlock(L.getLoopPreheader()), std::move(*Step)};
}

Affine expandAddress(Value &Address, const DataLayout &Layout, bool KeepsIndices) {
  assert(Layout.getTypeSizeInBits(Address.getType()) == 64 && "a narrower sum may have wrapped");
  Affine Whole = sumOf(Term{&Address});
  SmallVector<Term> Pending(std::exchange(Whole.Terms, {}));
  for (unsigned Expansions = 0; !Pending.empty(); ++Expansions) {
    Term Next = Pending.pop_back_val();
    std::optional<Affine> Inner =
        Expansions < MaxExpansions ? expandOnce(Next, Layout, KeepsIndices) : std::nullopt;
    if (!Inner) {
      Whole.Terms.push_back(Next);
      continue;
    }
    Whole.Constant = wrappingSum(Whole.Constant, wrappingProduct(Inner->Constant, Next.Scale));
    for (Term &Each : Inner->Terms)
      Each.Scale = wrappingProduct(Each.Scale, Next.Scale);
    Pending.append(Inner->Terms);
  }
  sort(Whole.Terms);
  return Whole;
}

std::optional<int64_t> distanceBetween(const Affine &From, const Affine &To) {
  if (From.Terms != To.Terms)
    return std::nullopt;
  return wrappingSum(To.Constant, wrappingProduct(From.Constant, -1));
}

Value *emitGrowth(IRBuilderBase &B, Value &V, const LoopInfo &Loops) {
  return GrowthEmitter(B, Loops).growthOf(&V, MaxGrowthDepth);
}

} // namespace waste
