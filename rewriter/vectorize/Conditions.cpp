// A condition such as `i < n` has one answer for all lanes of nearly every warp. Two scalar
// comparisons show that, and only the warp that straddles the bound needs the vector one.
#include "rewriter/vectorize/WarpBuilder.h"

using namespace llvm;

namespace waste {

Value *lanesWhere(WarpBuilder &B, Value *Condition) {
  auto CompareLanes = [&] {
    Value *Lanes = B.activeBitsOf(B.vectorOf(Condition));
    // The vectors were made in a block that the rest does not pass through.
    B.beginBlock(B.Mask);
    return Lanes;
  };
  auto *Compare = dyn_cast<ICmpInst>(Condition);
  if (!Compare || !B.isDeferred(Compare) ||
      all_of(Compare->operand_values(), [&](Value *V) { return isa<Constant>(B.rowOf(V)); }))
    return B.activeBitsOf(B.vectorOf(Condition));

  Value *Counter = Compare->getOperand(0), *Bound = Compare->getOperand(1);
  CmpInst::Predicate Predicate = Compare->getPredicate();
  if (B.Values.of(Counter).isUniform()) {
    std::swap(Counter, Bound);
    Predicate = Compare->getSwappedPredicate();
  }
  uint64_t Span = B.Values.of(Counter).Stride * (B.Values.rowWidth() - 1);
  Value *First = B.CreateFreeze(B.rowOf(Counter)), *Limit = B.rowOf(Bound);
  Constant *Width = ConstantInt::get(First->getType(), Span);
  auto Answer = [&](bool Holds) { return Holds ? B.Mask : B.getInt32(0); };
  if (Compare->isEquality())
    return emitIfElse(
        B, B.CreateICmpUGT(B.CreateSub(Limit, First), Width),
        [&] { return Answer(Predicate == CmpInst::ICMP_NE); }, CompareLanes);

  bool HoldsBelow = ICmpInst::isLT(Predicate) || ICmpInst::isLE(Predicate);
  CmpInst::Predicate Below = HoldsBelow ? Predicate : CmpInst::getInversePredicate(Predicate);
  Value *Last = B.CreateAdd(First, Width);
  auto ByEnds = [&] {
    return emitIfElse(
        B, B.CreateICmp(Below, Last, Limit), [&] { return Answer(HoldsBelow); },
        [&] {
          return emitIfElse(B, B.CreateICmp(Below, First, Limit), CompareLanes,
                            [&] { return Answer(!HoldsBelow); });
        });
  };
  if (B.Values.laneBitsOf(Counter))
    return ByEnds();
  Value *Rises = B.CreateICmp(CmpInst::getStrictPredicate(Below), First, Last);
  return emitFastOrSlow(B, Rises, ByEnds, CompareLanes);
}

bool WarpBuilder::isDeferred(const Value *V) const {
  const auto *Compare = dyn_cast<ICmpInst>(V);
  if (!Compare || !Values.of(V).IsVarying || Values.rowCount() > 1 ||
      !(Compare->getOperand(0)->getType()->isIntegerTy(32) ||
        Compare->getOperand(0)->getType()->isIntegerTy(64)))
    return false;
  Shape Counter = Values.of(Compare->getOperand(0)), Bound = Values.of(Compare->getOperand(1));
  if (Counter.isUniform())
    std::swap(Counter, Bound);
  // A row then spans less than an int holds.
  constexpr int64_t MaxStride = 1 << 20;
  return Bound.isUniform() && !Counter.IsVarying && !Counter.IsGuarded && Counter.Stride > 0 &&
         Counter.Stride <= MaxStride;
}

} // namespace waste
