#include "rewriter/vectorize/Shapes.h"

#include "rewriter/ir/Primitives.h"
#include "rewriter/lower/Access.h"
#include "rewriter/lower/KernelCopy.h"
#include "rewriter/lower/MathCalls.h"
#include "rewriter/vectorize/Callees.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace waste {
namespace {

Shape join(const Shape &A, const Shape &B) {
  if (A.IsVarying || B.IsVarying || A.Stride != B.Stride)
    return Shape::varying();
  return {false, A.Stride, A.RowsDiffer || B.RowsDiffer, A.IsGuarded || B.IsGuarded,
          std::min(A.AlignLog2, B.AlignLog2)};
}

} // namespace

raw_ostream &operator<<(raw_ostream &Out, const Shape &S) {
  if (S.IsVarying)
    return Out << "varying";
  if (S.isUniform())
    return Out << "uniform";
  return Out << "stride " << S.Stride << (S.RowsDiffer ? " by row" : "")
             << (S.IsGuarded ? " guarded" : "");
}

uint32_t laneStrideOf(const AllocaInst &Local) {
  return alignTo(std::max(1U, localSizeOf(Local)), Local.getAlign());
}

Shapes::Shapes(Function &F, Linearization &Flow, unsigned RowWidth, unsigned SubRows,
               ArrayRef<Shape> Parameters)
    : Layout(F.getDataLayout()), Flow(Flow), AskedRowWidth(RowWidth), SubRows(SubRows) {
  assert(isPowerOf2_32(RowWidth) && RowWidth <= abi::WarpSize && RowWidth % SubRows == 0 &&
         "rows fill a warp exactly");
  for (auto [Given, Parameter] : zip_first(Parameters, F.args()))
    Known[&Parameter] = Given;
  for (bool Changed = true; Changed;) {
    Changed = false;
    for (BasicBlock *Block : Flow.order())
      for (Instruction &I : *Block) {
        if (I.getType()->isVoidTy())
          continue;
        Shape New = infer(I);
        auto [Entry, IsFirst] = Known.try_emplace(&I, New);
        New = join(Entry->second, New);
        Changed |= IsFirst || New != Entry->second;
        Entry->second = New;
      }
    Changed |= Flow.update([&](const BasicBlock &Block) { return hasDivergentBranch(Block); });
  }
}

unsigned Shapes::rowWidth() const {
  return knowsThreadIndices() ? AskedRowWidth / SubRows : abi::WarpSize;
}

unsigned Shapes::rowCount() const { return abi::WarpSize / rowWidth(); }

const WrapGuard *Shapes::guardOf(const Instruction &I) const {
  auto Found = Guards.find(&I);
  return Found == Guards.end() ? nullptr : &Found->second;
}

bool Shapes::hasDivergentBranch(const BasicBlock &Block) const {
  const auto *Branch = dyn_cast<BranchInst>(Block.getTerminator());
  return Branch && Branch->isConditional() && !of(Branch->getCondition()).isUniform();
}

Shape Shapes::infer(Instruction &I) {
  if (auto *Phi = dyn_cast<PHINode>(&I))
    return inferPhi(*Phi);
  if (auto *Local = dyn_cast<AllocaInst>(&I))
    return {.Stride = laneStrideOf(*Local), .RowsDiffer = rowCount() > 1};
  if (std::optional<Access> Read = Access::of(I)) {
    bool IsShared =
        Read->Kind == abi::AccessKind::Read && !isa_and_nonnull<AllocaInst>(Read->Object);
    return IsShared && of(Read->Address).isRowUniform() ? of(Read->Address) : Shape::varying();
  }
  if (auto *Call = dyn_cast<CallInst>(&I))
    return inferCall(*Call);
  if (any_of(I.operands(), [&](Value *Operand) { return of(Operand).IsVarying; }))
    return Shape::varying();
  if (any_of(I.operands(), [&](Value *Operand) { return of(Operand).Stride != 0; }))
    return inferLinear(I);
  // A row with no active lane may hold a divisor of zero, unless it has that of the others.
  Shape Result = combine(I, 0, 0);
  const bool IsSafe =
      isSafeToSpeculativelyExecute(&I) || (I.isIntDivRem() && of(I.getOperand(1)).isUniform());
  return Result.RowsDiffer && !IsSafe ? Shape::varying() : Result;
}

Shape Shapes::inferPhi(const PHINode &Phi) const {
  if (Flow.mixesLanes(Phi.getParent()))
    return Shape::varying();
  std::optional<Shape> Result;
  for (const Value *Incoming : Phi.incoming_values())
    if (!isa<Instruction>(Incoming) || Known.contains(Incoming))
      Result = Result ? join(*Result, of(Incoming)) : of(Incoming);
  return Result.value_or(Shape{});
}

Shape Shapes::inferCall(CallInst &Call) const {
  auto UniformIf = [&](unsigned Operand) {
    return of(Call.getOperand(Operand)).isUniform() ? Shape{} : Shape::varying();
  };
  std::optional<Primitive> Kind = primitiveCalledBy(Call);
  if (Kind == Primitive::Register)
    return inferRegister(primitiveIndex(Call));
  if (Kind == Primitive::Shuffle)
    return UniformIf(2);
  if (Kind == Primitive::Ballot)
    return UniformIf(0);
  // Each arrival gets a token of its own.
  if (Kind == Primitive::Async)
    return (testsMbarrier(Call) || asyncFormOf(Call)->accessesColumns()) &&
                   all_of(Call.args(), [&](Value *V) { return of(V).isUniform(); })
               ? Shape{}
               : Shape::varying();
  if (Kind == Primitive::Follow &&
      !all_of(Call.args(), [&](Value *Argument) { return of(Argument).isUniform(); }))
    return Shape::varying();
  if (Kind)
    return {};
  if (traitsOf(Call) & HasWarpForm)
    return Shape::varying();

  bool IsPure = Call.doesNotAccessMemory() &&
                (isa<IntrinsicInst>(Call) || Call.hasFnAttr(Attribute::Speculatable));
  if (!all_of(Call.args(), [&](Value *Argument) { return of(Argument).isRowUniform(); }))
    return Shape::varying();
  Shape Result = combine(Call, 0, 0);
  return (isSleefCall(Call) ? Result.isUniform() : IsPure) ? Result : Shape::varying();
}

Shape Shapes::inferRegister(unsigned Register) const {
  Shape Counting{.Stride = 1, .RowsDiffer = SubRows > 1, .AlignLog2 = Log2_32(rowWidth())};
  if (Register == LaneId) {
    Counting.RowsDiffer = rowCount() > 1;
    return Counting;
  }
  if (Register >= BlockIdx)
    return {};
  if (!knowsThreadIndices())
    return Shape::varying();
  return Register == ThreadIdx ? Counting : Shape{.RowsDiffer = hasNarrowBlocks()};
}

/// The linear shape with this stride that follows from I's operands.
Shape Shapes::combine(const Instruction &I, int64_t Stride, unsigned AlignLog2) const {
  Shape Result;
  for (const Value *Operand : I.operands()) {
    Result.RowsDiffer |= of(Operand).RowsDiffer;
    Result.IsGuarded |= of(Operand).IsGuarded;
  }
  if (Stride != 0) {
    unsigned Bits = Layout.getTypeSizeInBits(I.getType());
    if (!I.getType()->isIntOrPtrTy() || Bits < 8 || Bits > 64)
      return Shape::varying();
    Result.Stride = SignExtend64(Stride, Bits);
    Result.AlignLog2 = std::min(AlignLog2, Bits - 1);
  }
  return Result.IsGuarded && Result.Stride == 0 ? Shape::varying() : Result;
}

unsigned Shapes::alignmentOf(const Value *V) const {
  return of(V).Stride ? of(V).AlignLog2 : computeKnownBits(V, Layout).countMinTrailingZeros();
}

std::optional<unsigned> Shapes::laneBitsOf(const Value *V) const {
  Shape S = of(V);
  if (S.Stride <= 0 || S.Stride > INT32_MAX || S.IsGuarded)
    return std::nullopt;
  unsigned Bits = bit_width<uint64_t>(S.Stride * (rowWidth() - 1));
  return Bits <= S.AlignLog2 ? std::optional(Bits) : std::nullopt;
}

/// No operand is varying, and some have a stride.
Shape Shapes::inferLinear(Instruction &I) {
  if (isa<SExtInst, ZExtInst>(I))
    return withoutWrap(I, isa<SExtInst>(I));
  if (std::optional<Affine> Sum = Affine::of(I, Layout))
    return inferSum(I, *Sum);
  if (auto *Compare = dyn_cast<ICmpInst>(&I))
    return inferComparison(*Compare);
  if (auto *Choice = dyn_cast<SelectInst>(&I)) {
    Shape IfTrue = of(Choice->getTrueValue()), IfFalse = of(Choice->getFalseValue());
    return IfTrue.Stride == IfFalse.Stride
               ? combine(I, IfTrue.Stride, std::min(IfTrue.AlignLog2, IfFalse.AlignLog2))
               : Shape::varying();
  }
  const APInt *Fixed = nullptr;
  if (match(&I, m_And(m_Value(), m_APInt(Fixed))))
    return inferMask(I, *Fixed);
  if (match(&I, m_Shr(m_Value(), m_APInt(Fixed))) && Fixed->ult(Fixed->getBitWidth()))
    return inferShiftRight(I, Fixed->getZExtValue());
  return Shape::varying();
}

Shape Shapes::inferSum(const Instruction &I, const Affine &Sum) const {
  int64_t Stride = 0;
  // Allocations decide how a pointer is aligned.
  unsigned AlignLog2 = I.getType()->isPointerTy() ? 0 : countr_zero<uint64_t>(Sum.Constant);
  for (const Term &Each : Sum.Terms) {
    int64_t Own = of(Each.Variable).Stride;
    if (Each.Factor || (Own != 0 && !Each.isPlain()))
      return Shape::varying();
    Stride = wrappingSum(Stride, wrappingProduct(Own, Each.Scale));
    if (AlignLog2 != 0)
      AlignLog2 =
          std::min(AlignLog2, alignmentOf(Each.Variable) + countr_zero<uint64_t>(Each.Scale));
  }
  return combine(I, Stride, AlignLog2);
}

/// The shape of I's first operand, once its rows are known not to wrap around.
Shape Shapes::withoutWrap(const Instruction &I, bool IsSigned) {
  const Value *Operand = I.getOperand(0);
  Shape Result = combine(I, of(Operand).Stride, of(Operand).AlignLog2);
  if (Result.IsVarying || laneBitsOf(Operand))
    return Result;

  unsigned Bits = Operand->getType()->getIntegerBitWidth();
  bool Overflows = false;
  APInt Span = APInt(Bits, Result.Stride, true).smul_ov(APInt(Bits, rowWidth() - 1), Overflows);
  if (Overflows || Bits < MinGuardedBits)
    return Shape::varying();
  ConstantRange Bases =
      IsSigned ? ConstantRange::makeExactNoWrapRegion(Instruction::Add, Span,
                                                      OverflowingBinaryOperator::NoSignedWrap)
               : ConstantRange::makeExactNoWrapRegion(
                     Span.isNegative() ? Instruction::Sub : Instruction::Add, Span.abs(),
                     OverflowingBinaryOperator::NoUnsignedWrap);
  Result.IsGuarded = true;
  // A signed row that wraps needs no test: it lies 2^31 elements out, where no bounds check passes.
  if (isa<SExtInst>(I) && Bits >= 32)
    return Result;
  WrapGuard &Guard = Guards[&I];
  Guard.TestsResult = false;
  if (!Bases.getEquivalentICmp(Guard.Predicate, Guard.Bound))
    return Shape::varying();
  return Result;
}

Shape Shapes::inferMask(const Instruction &I, const APInt &Mask) {
  Shape Left = of(I.getOperand(0));
  if (std::optional<unsigned> Bits = laneBitsOf(I.getOperand(0))) {
    if (Mask.countr_zero() >= *Bits)
      return combine(I, 0, 0);
    if (Mask.countr_one() >= *Bits)
      return combine(I, Left.Stride, Left.AlignLog2);
  }
  // How the optimizer writes a truncation followed by a widening.
  if (!Mask.isMask() || Mask.countr_one() < MinGuardedBits || Left.Stride <= 0 ||
      Mask.udiv(rowWidth()).ule(Left.Stride))
    return Shape::varying();
  Guards[&I] = {true, CmpInst::ICMP_ULE, Mask - Left.Stride * (rowWidth() - 1)};
  Shape Result = combine(I, Left.Stride, Left.AlignLog2);
  Result.IsGuarded = true;
  return Result;
}

Shape Shapes::inferShiftRight(const Instruction &I, unsigned Amount) {
  if (std::optional<unsigned> Bits = laneBitsOf(I.getOperand(0)); Bits && Amount >= *Bits)
    return combine(I, 0, 0);
  if (countr_zero<uint64_t>(of(I.getOperand(0)).Stride) < static_cast<int>(Amount))
    return Shape::varying();
  Shape Result = withoutWrap(I, I.getOpcode() == Instruction::AShr);
  Result.Stride >>= Amount;
  Result.AlignLog2 -= std::min(Result.AlignLog2, Amount);
  return Result;
}

/// `threadIdx.x < 64` divides a block between rows.
Shape Shapes::inferComparison(const ICmpInst &Compare) const {
  const Value *Counter = Compare.getOperand(0), *Bound = Compare.getOperand(1);
  CmpInst::Predicate Predicate = Compare.getPredicate();
  if (of(Counter).Stride == of(Bound).Stride && Compare.isEquality())
    return combine(Compare, 0, 0);
  if (of(Counter).Stride == 0) {
    std::swap(Counter, Bound);
    Predicate = Compare.getSwappedPredicate();
  }
  std::optional<unsigned> Bits = laneBitsOf(Counter);
  if (!Bits || of(Bound).Stride != 0 || Compare.isEquality())
    return Shape::varying();
  KnownBits Low = computeKnownBits(Bound, Layout);
  bool BoundStartsRow = ICmpInst::isLT(Predicate) || ICmpInst::isGE(Predicate);
  unsigned Agreeing = BoundStartsRow ? Low.countMinTrailingZeros() : Low.countMinTrailingOnes();
  return Agreeing >= *Bits ? combine(Compare, 0, 0) : Shape::varying();
}

} // namespace waste
