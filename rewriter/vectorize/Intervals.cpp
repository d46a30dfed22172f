#include "rewriter/vectorize/Intervals.h"

#include "rewriter/ir/Primitives.h"
#include "rewriter/ir/RuntimeCalls.h"
#include "rewriter/lower/Access.h"
#include "rewriter/vectorize/Shapes.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace waste {
namespace {

constexpr unsigned MaxBits = 63;

Value *blockOf(IRBuilderBase &B) { return B.GetInsertBlock()->getParent()->getArg(0); }

/// New ends, with all that X and Y depend on.
Interval derived(Value *Low, Value *High, unsigned Bits, const Interval &X, const Interval &Y) {
  assert(Bits <= MaxBits && "the ends never wrap");
  Interval Result{Low, High, Bits, static_cast<uint8_t>(X.Sources | Y.Sources), X.Needs};
  copy_if(Y.Needs, std::back_inserter(Result.Needs),
          [&](Value *Need) { return !is_contained(X.Needs, Need); });
  return Result;
}

Align alignmentAfter(Align Before, const Affine &Added, const DataLayout &Layout) {
  Align After = commonAlignment(Before, Added.Constant);
  for (const Term &Each : Added.Terms) {
    unsigned Zeros = computeKnownBits(Each.Variable, Layout).countMinTrailingZeros();
    After = commonAlignment(After, (APInt(64, Each.Scale) << Zeros).getZExtValue());
  }
  return After;
}

bool readsParameter(Instruction &I, uint32_t ParamsSize) {
  std::optional<Access> Read = Access::of(I);
  if (!Read || !isa<LoadInst>(I) || !isa_and_nonnull<Argument>(Read->Object))
    return false;
  auto *Offset = dyn_cast<ConstantInt>(Read->Address);
  return Offset && Offset->getLimitedValue(ParamsSize) + Read->Size <= ParamsSize;
}

} // namespace

Value *Intervals::registerValue(unsigned Register) {
  if (Register - BlockDim < BlockSizes.size())
    return B.getInt64(BlockSizes[Register - BlockDim]);
  LoadInst *Read = loadFixedField(B, B.getInt32Ty(), blockOf(B), offsetOfRegister(Register));
  setRegisterRange(*Read, Register);
  return B.CreateZExt(Read, B.getInt64Ty());
}

Value *Intervals::fixedValueOf(Value *V) { return fixed(V).Copy; }

Intervals::Fixed Intervals::fixed(Value *V) {
  if (auto Found = Copies.find(V); Found != Copies.end())
    return Found->second;
  Fixed Result;
  if (auto *I = dyn_cast<Instruction>(V))
    Result = copyIfFixed(*I);
  else if (isa<Argument>(V))
    Result = {loadFixedField(B, B.getPtrTy(), blockOf(B), offsetof(abi::Block, Params)),
              FromParameter};
  else if (!isa<UndefValue>(V))
    Result.Copy = V;
  return Copies[V] = Result;
}

Intervals::Fixed Intervals::copyIfFixed(Instruction &I) {
  if (std::optional<Primitive> Kind = primitiveCalledBy(I)) {
    if (Kind != Primitive::Register && Kind != Primitive::Variable)
      return {};
    bool IsBlockIdx = Kind == Primitive::Register && primitiveIndex(I) >= BlockIdx &&
                      primitiveIndex(I) < BlockDim;
    return {Kernel.emitBlockValue(B, blockOf(B), cast<CallInst>(I)),
            static_cast<uint8_t>(IsBlockIdx ? FromBlock : 0)};
  }
  // Floating-point results could differ between two copies of one computation.
  bool IsPure =
      !I.mayReadOrWriteMemory() && isSafeToSpeculativelyExecute(&I) && !isa<FreezeInst>(I);
  if (!I.getType()->isIntOrPtrTy() || !(IsPure || readsParameter(I, Kernel.paramsSize())) ||
      !all_of(I.operands(), [&](Value *Operand) { return fixed(Operand).Copy; }))
    return {};
  Instruction *Copy = I.clone();
  uint8_t Sources = 0;
  for (Use &Operand : Copy->operands()) {
    Sources |= fixed(Operand).Sources;
    Operand.set(fixed(Operand).Copy);
  }
  Copy->dropPoisonGeneratingAnnotations();
  Copy->dropUBImplyingAttrsAndMetadata();
  Copy->setDebugLoc({});
  return {B.Insert(Copy), Sources};
}

Interval Intervals::constant(int64_t Number) {
  ConstantInt *Point = B.getInt64(Number);
  return {Point, Point, Point->getValue().getSignificantBits() - 1};
}

Interval Intervals::narrowed(Interval X, unsigned Bits) {
  if (X.Bits <= Bits)
    return X;
  X.Needs.push_back(B.CreateICmpSGE(X.Low, B.getInt64(minIntN(Bits + 1))));
  X.Needs.push_back(B.CreateICmpSLE(X.High, B.getInt64(maxIntN(Bits + 1))));
  X.Bits = Bits;
  return X;
}

Interval Intervals::atLeast(Interval X, int64_t Least) {
  X.Needs.push_back(B.CreateICmpSGE(X.Low, B.getInt64(Least)));
  return X;
}

Interval Intervals::fitted(Interval X, Type *Integer, bool IsSigned) {
  unsigned Width = Integer->getIntegerBitWidth();
  return IsSigned ? narrowed(std::move(X), Width - 1) : narrowed(atLeast(std::move(X), 0), Width);
}

Interval Intervals::sum(const Interval &X, const Interval &Y) {
  Interval Left = narrowed(X, MaxBits - 1), Right = narrowed(Y, MaxBits - 1);
  return derived(B.CreateAdd(X.Low, Y.Low), B.CreateAdd(X.High, Y.High),
                 std::max(Left.Bits, Right.Bits) + 1, Left, Right);
}

/// A factor that is not a constant is taken to be positive, as sizes and indices are.
Interval Intervals::product(Interval X, Interval Y) {
  auto IsConstant = [](const Interval &Z) { return Z.Low == Z.High && isa<ConstantInt>(Z.Low); };
  if (IsConstant(X))
    std::swap(X, Y);
  constexpr unsigned Room = MaxBits - 1;
  Y = narrowed(Y, std::max(Room / 2, Room - std::min(X.Bits, Room)));
  X = narrowed(X, Room - Y.Bits);
  if (!IsConstant(Y)) {
    X = atLeast(X, 0);
    Y = atLeast(Y, 0);
  } else if (cast<ConstantInt>(Y.Low)->isNegative()) {
    std::swap(X.Low, X.High);
  }
  return derived(B.CreateMul(X.Low, Y.Low), B.CreateMul(X.High, Y.High), X.Bits + Y.Bits + 1, X, Y);
}

std::optional<Interval> Intervals::of(Value *V) {
  if (!V->getType()->isIntegerTy() || V->getType()->getIntegerBitWidth() > MaxBits + 1)
    return std::nullopt;
  if (auto *Number = dyn_cast<ConstantInt>(V))
    return constant(Number->getSExtValue());
  if (auto Found = Known.find(V); Found != Known.end())
    return Found->second;
  auto *I = dyn_cast<Instruction>(V);
  std::optional<Interval> Result;
  if (Fixed Same = I ? fixed(I) : Fixed(); Same.Copy) {
    Value *Point = B.CreateSExt(Same.Copy, B.getInt64Ty());
    Result = {Point, Point, ComputeMaxSignificantBits(Point, I->getDataLayout()) - 1, Same.Sources};
  } else if (I) {
    Result = compute(*I);
  }
  return Known[V] = Result;
}

std::optional<Interval> Intervals::exactly(Value *V, bool IsSigned) {
  std::optional<Interval> X = of(V);
  return X ? std::optional(fitted(*X, V->getType(), IsSigned)) : X;
}

std::optional<Interval> Intervals::compute(Instruction &I) {
  if (primitiveCalledBy(I) == Primitive::Register) {
    Value *Count = primitiveIndex(I) == LaneId ? B.getInt64(abi::WarpSize)
                                               : registerValue(BlockDim + primitiveIndex(I));
    constexpr unsigned ThreadBits = 10;
    return Interval{B.getInt64(0), B.CreateSub(Count, B.getInt64(1)), ThreadBits, FromThread};
  }
  if (auto *Phi = dyn_cast<PHINode>(&I))
    return ofCounter(*Phi);
  // Checks rest on these bounds, so they take no instruction's word that bits are disjoint.
  if (I.getOpcode() == Instruction::Or &&
      !haveNoCommonBitsSet(I.getOperand(0), I.getOperand(1), I.getDataLayout()))
    return std::nullopt;
  if (std::optional<Affine> Sum = Affine::of(I, I.getDataLayout()))
    return ofSum(*Sum);
  if (I.isIntDivRem() || I.getOpcode() == Instruction::LShr || I.getOpcode() == Instruction::AShr)
    return ofDivision(I);

  Value *Left = nullptr;
  const APInt *Number = nullptr;
  auto Combine = [&](std::optional<Interval> X, std::optional<Interval> Y, auto Operation) {
    return X && Y ? std::optional<Interval>(Operation(*X, *Y)) : std::nullopt;
  };
  auto OnEnds = [](auto Operation) {
    return [=](const Interval &X, const Interval &Y) {
      return derived(Operation(X.Low, Y.Low), Operation(X.High, Y.High), std::max(X.Bits, Y.Bits),
                     X, Y);
    };
  };
  if (match(&I, m_And(m_Value(Left), m_APInt(Number))))
    return ofMask(Left, *Number);
  if (auto *Choice = dyn_cast<SelectInst>(&I))
    if (Value *Condition = fixedValueOf(Choice->getCondition()))
      return Combine(of(Choice->getTrueValue()), of(Choice->getFalseValue()),
                     OnEnds([&](Value *X, Value *Y) { return B.CreateSelect(Condition, X, Y); }));
  if (auto *Extreme = dyn_cast<MinMaxIntrinsic>(&I)) {
    Intrinsic::ID Id = ICmpInst::isLT(Extreme->getPredicate()) ? Intrinsic::smin : Intrinsic::smax;
    return Combine(exactly(Extreme->getLHS(), Extreme->isSigned()),
                   exactly(Extreme->getRHS(), Extreme->isSigned()),
                   OnEnds([&](Value *X, Value *Y) { return B.CreateBinaryIntrinsic(Id, X, Y); }));
  }
  return std::nullopt;
}

std::optional<Interval> Intervals::ofSum(const Affine &Sum) {
  std::optional<Interval> Total;
  for (const Term &Each : Sum.Terms) {
    std::optional<Interval> X = ofTerm(Each);
    if (!X)
      return std::nullopt;
    Total = Total ? sum(*Total, *X) : *X;
  }
  if (!Total)
    return constant(Sum.Constant);
  return Sum.Constant ? sum(*Total, constant(Sum.Constant)) : Total;
}

std::optional<Interval> Intervals::ofTerm(const Term &Each) {
  unsigned Width = Each.Variable->getType()->getScalarSizeInBits();
  std::optional<Interval> X;
  if (Each.Widened == Widening::None)
    X = of(Each.Variable);
  else if (Each.Widened == Widening::Unsigned && Width < MinGuardedBits)
    X = ofMask(nullptr, APInt::getLowBitsSet(64, Width));
  else
    X = exactly(Each.Variable, Each.Widened == Widening::Signed);
  if (X && Each.Factor) {
    std::optional<Interval> Y = of(Each.Factor);
    X = Y ? product(*X, *Y) : Y;
  }
  return X && Each.Scale != 1 ? product(*X, constant(Each.Scale)) : X;
}

/// Shapes takes a wide mask to cut off nothing unless a guard fails, so here it must not.
std::optional<Interval> Intervals::ofMask(Value *Operand, const APInt &Mask) {
  bool IsNarrow = !Mask.isNegative() && Mask.getActiveBits() < MinGuardedBits;
  std::optional<Interval> X = Operand ? of(Operand) : std::nullopt;
  if (X && Mask.isMask() && !IsNarrow)
    return narrowed(atLeast(*X, 0), Mask.countr_one());
  if (X && Mask.isNegatedPowerOf2()) {
    X->Low = B.CreateAnd(X->Low, Mask.getSExtValue());
    X->High = B.CreateAnd(X->High, Mask.getSExtValue());
    X->Bits = std::max(X->Bits, Mask.countr_zero());
    return X;
  }
  if (!IsNarrow)
    return std::nullopt;
  Interval Result{B.getInt64(0), B.getInt64(Mask.getZExtValue()), Mask.getActiveBits(), FromThread};
  if (X) {
    Value *Least = B.CreateBinaryIntrinsic(Intrinsic::smin, X->High, Result.High);
    Value *High = B.CreateSelect(B.CreateIsNeg(X->Low), Result.High, Least);
    Result = derived(Result.Low, High, Result.Bits, *X, *X);
  }
  return Result;
}

std::optional<Interval> Intervals::ofDivision(Instruction &I) {
  bool IsSigned =
      is_contained({Instruction::SDiv, Instruction::SRem, Instruction::AShr}, I.getOpcode());
  std::optional<Interval> X = exactly(I.getOperand(0), IsSigned);
  const APInt *Amount = nullptr;
  if (X && I.isShift() && match(I.getOperand(1), m_APInt(Amount)) &&
      Amount->ult(Amount->getBitWidth()))
    return derived(B.CreateAShr(X->Low, Amount->getZExtValue()),
                   B.CreateAShr(X->High, Amount->getZExtValue()), X->Bits, *X, *X);
  std::optional<Interval> Y = exactly(I.getOperand(1), IsSigned);
  if (!X || !Y || I.isShift())
    return std::nullopt;
  X = atLeast(*X, 0);
  Y = atLeast(*Y, 1);
  if (I.getOpcode() == Instruction::URem || I.getOpcode() == Instruction::SRem)
    return derived(
        B.getInt64(0),
        B.CreateBinaryIntrinsic(Intrinsic::smin, X->High, B.CreateSub(Y->High, B.getInt64(1))),
        X->Bits, *X, *Y);
  auto Divide = [&](Value *Dividend, Value *Divisor) {
    return B.CreateUDiv(Dividend, B.CreateBinaryIntrinsic(Intrinsic::smax, Divisor, B.getInt64(1)));
  };
  return derived(Divide(X->Low, Y->High), Divide(X->High, Y->Low), X->Bits, *X, *Y);
}

/// A step that is not a constant must be positive, as any such factor. One that subtracts is not.
std::optional<Interval> Intervals::stepOf(const Counter &Counting) {
  if (any_of(Counting.Step.Terms, [](const Term &Each) { return Each.Scale < 0; }))
    return std::nullopt;
  return ofSum(Counting.Step);
}

std::optional<Interval> Intervals::advanced(const Interval &Start, const Counter &Counting) {
  std::optional<Interval> Step = stepOf(Counting), Turns = turnsOf(Counting.Around);
  return Step && Turns ? std::optional(sum(Start, product(*Turns, *Step))) : std::nullopt;
}

std::optional<Interval> Intervals::ofCounter(PHINode &Phi) {
  std::optional<Counter> Counting = counterOf(Phi, Loops);
  std::optional<Interval> Start = Counting ? of(Counting->Start) : std::nullopt;
  return Start ? advanced(*Start, *Counting) : Start;
}

std::optional<Interval> Intervals::turnsOf(const Loop &L) {
  ICmpInst *Test = L.getLatchCmpInst();
  if (!Test || !L.isLoopExiting(L.getLoopLatch()))
    return std::nullopt;
  bool RepeatsIfTrue = L.getLoopLatch()->getTerminator()->getSuccessor(0) == L.getHeader();
  CmpInst::Predicate Repeats = RepeatsIfTrue ? Test->getPredicate() : Test->getInversePredicate();
  Value *Tested = Test->getOperand(0), *BoundValue = Test->getOperand(1);
  if (L.isLoopInvariant(Tested)) {
    std::swap(Tested, BoundValue);
    Repeats = CmpInst::getSwappedPredicate(Repeats);
  }
  auto Phis = L.getHeader()->phis();
  auto Deciding = find_if(Phis, [&](PHINode &Phi) {
    return &Phi == Tested || Phi.getIncomingValueForBlock(L.getLoopLatch()) == Tested;
  });
  std::optional<Counter> Counting =
      Deciding == Phis.end() ? std::nullopt : counterOf(*Deciding, Loops);
  if (!Counting || !L.isLoopInvariant(BoundValue))
    return std::nullopt;
  bool IsSigned = !CmpInst::isUnsigned(Repeats);
  std::optional<Interval> First = of(Counting->Start);
  std::optional<Interval> Step = stepOf(*Counting), Bound = exactly(BoundValue, IsSigned);
  if (!First || !Step || !Bound || ((First->Sources | Step->Sources | Bound->Sources) & FromThread))
    return std::nullopt;
  if (Tested != &*Deciding)
    First = sum(*First, *Step);

  // A loop that counts down is the mirror image of one that counts up.
  bool Falls = match(Step->Low, m_Negative()) && Step->Low == Step->High;
  Interval Stride = atLeast(product(*Step, constant(Falls ? -1 : 1)), 1);
  Interval Distance =
      sum(product(*Bound, constant(Falls ? -1 : 1)), product(*First, constant(Falls ? 1 : -1)));
  if (Falls)
    Repeats = CmpInst::getSwappedPredicate(Repeats);
  if (Repeats == CmpInst::ICMP_NE && match(Stride.High, m_One()))
    Distance = atLeast(Distance, 0);
  else if (ICmpInst::isLE(Repeats))
    Distance = sum(Distance, constant(1));
  else if (!ICmpInst::isLT(Repeats))
    return std::nullopt;

  auto AtLeast = [&](Value *V, int64_t Least) {
    return B.CreateBinaryIntrinsic(Intrinsic::smax, V, B.getInt64(Least));
  };
  Value *Divisor = AtLeast(Stride.Low, 1);
  Value *Last = B.CreateUDiv(
      B.CreateAdd(AtLeast(Distance.High, 0), B.CreateSub(Divisor, B.getInt64(1))), Divisor);
  Interval Turns = derived(B.getInt64(0), Last, Distance.Bits, Distance, Stride);
  Turns.Sources = FromCounter;
  Turns.Needs = fitted(sum(*First, product(Turns, *Step)), Tested->getType(), IsSigned).Needs;
  return Turns;
}

std::optional<PointerInterval> Intervals::ofPointer(Value *Pointer) {
  if (auto *Element = dyn_cast<GetElementPtrInst>(Pointer))
    return ofElement(*Element);
  if (auto *Phi = dyn_cast<PHINode>(Pointer))
    return ofMovingPointer(*Phi);
  if (!isa<Instruction>(Pointer) || !fixed(Pointer).Copy || (fixed(Pointer).Sources & FromBlock))
    return std::nullopt;
  return PointerInterval{Pointer, constant(0), Align(Value::MaximumAlignment)};
}

std::optional<PointerInterval> Intervals::ofElement(GetElementPtrInst &Element) {
  const DataLayout &Layout = Element.getDataLayout();
  std::optional<PointerInterval> From = ofPointer(Element.getPointerOperand());
  std::optional<Affine> Address = Affine::of(Element, Layout);
  if (!From || !Address)
    return std::nullopt;
  const Affine Offset = *Address->without(*Element.getPointerOperand());
  std::optional<Interval> Added = ofSum(Offset);
  if (!Added)
    return std::nullopt;
  return PointerInterval{From->Base, sum(From->Offset, *Added),
                         alignmentAfter(From->Alignment, Offset, Layout)};
}

std::optional<PointerInterval> Intervals::ofMovingPointer(PHINode &Pointer) {
  std::optional<Counter> Counting = counterOf(Pointer, Loops);
  std::optional<PointerInterval> Start = Counting ? ofPointer(Counting->Start) : std::nullopt;
  std::optional<Interval> Offset = Start ? advanced(Start->Offset, *Counting) : std::nullopt;
  if (!Offset)
    return std::nullopt;
  return PointerInterval{Start->Base, *Offset,
                         alignmentAfter(Start->Alignment, Counting->Step, Pointer.getDataLayout())};
}

} // namespace waste
