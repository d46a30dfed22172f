// Instructions that only compute: on each row's base if the result is linear, else on vectors.
#include "rewriter/ir/LlvmRelease.h"
#include "rewriter/lower/MathCalls.h"
#include "rewriter/vectorize/DotProducts.h"
#include "rewriter/vectorize/WarpBuilder.h"
#include "rewriter/vectorize/WideValues.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace waste {
namespace {

Value *callMath(WarpBuilder &B, CallInst &Call, ArrayRef<Value *> Arguments) {
  return callSleef(B, Call, Arguments, B.cpu(), B.Kernel.program().Options.FastMath);
}

Value *emitRow(WarpBuilder &B, Instruction &I, unsigned Row) {
  SmallVector<Value *> Operands;
  for (Value *Operand : I.operands())
    Operands.push_back(B.rowOf(Operand, Row));
  if (isSleefCall(I))
    return callMath(B, cast<CallInst>(I), ArrayRef(Operands).drop_back());
  // The bits are known to be disjoint only in active lanes, and a row's first may not be one.
  if (auto *Or = dyn_cast<PossiblyDisjointInst>(&I); Or && Or->isDisjoint())
    return B.CreateAdd(Operands[0], Operands[1]);
  return B.cloneWith(I, Operands);
}

void emitLinear(WarpBuilder &B, Instruction &I) {
  WarpValue Result;
  for (unsigned Row = 0; Row < B.rowsOf(&I); ++Row)
    Result.Rows.push_back(emitRow(B, I, Row));
  if (B.Values.of(&I).IsGuarded) {
    Result.Guard = B.getTrue();
    for (Value *Operand : I.operands())
      Result.Guard = B.CreateAnd(Result.Guard, B.guardOf(Operand));
    if (const WrapGuard *Own = B.Values.guardOf(I))
      for (auto [Row, Base] : enumerate(Result.Rows)) {
        Value *Tested = Own->TestsResult ? Base : B.rowOf(I.getOperand(0), Row);
        Result.Guard =
            B.CreateAnd(Result.Guard, B.CreateICmp(Own->Predicate, Tested, B.getInt(Own->Bound)));
      }
  }
  B.define(&I, std::move(Result));
}

/// x86 has no vector division, but doubles hold every 32-bit quotient exactly, and never trap.
Value *divideAsDoubles(WarpBuilder &B, Instruction &I) {
  Value *Dividend = B.vectorOf(I.getOperand(0)), *Divisor = B.vectorOf(I.getOperand(1));
  bool IsSigned = I.getOpcode() == Instruction::SDiv || I.getOpcode() == Instruction::SRem;
  auto ToReal = [&](Value *Integer) {
    return B.CreateCast(IsSigned ? Instruction::SIToFP : Instruction::UIToFP, Integer,
                        Integer->getType()->getWithNewType(B.getDoubleTy()));
  };
  Value *Real = ToReal(Dividend);
  if (B.Values.of(I.getOperand(1)).isUniform()) {
    // Half a unit away from 0 keeps the product clear of whole numbers, however it is rounded.
    Value *Half = ConstantFP::get(Real->getType(), 0.5);
    Value *Inverse =
        B.CreateFDiv(ConstantFP::get(B.getDoubleTy(), 1), ToReal(B.rowOf(I.getOperand(1))));
    Real = B.CreateFAdd(Real, IsSigned ? B.CreateCopySign(Half, Real) : Half);
    Real = B.CreateFMul(Real, B.CreateVectorSplat(abi::WarpSize, Inverse));
  } else {
    Real = B.CreateFDiv(Real, ToReal(Divisor));
  }
  Value *Quotient =
      B.CreateCast(IsSigned ? Instruction::FPToSI : Instruction::FPToUI, Real, Dividend->getType());
  if (I.getOpcode() == Instruction::SDiv || I.getOpcode() == Instruction::UDiv)
    return Quotient;
  return B.CreateSub(Dividend, B.CreateMul(Quotient, Divisor));
}

Value *widenCall(WarpBuilder &B, CallInst &Call) {
  if (Value *Own = B.cpu().widenOwnCall(B, Call, [&](Value *V) { return B.vectorOf(V); }))
    return Own;
  Intrinsic::ID Id = Call.getIntrinsicID();
  bool IsMath = isSleefCall(Call);
  if (!IsMath && !isTriviallyVectorizable(Id))
    return nullptr;
  SmallVector<Value *> Arguments;
  for (auto [Index, Argument] : enumerate(Call.args())) {
    bool StaysScalar = argumentStaysScalar(Id, Index);
    if (StaysScalar && !B.Values.of(Argument).isUniform())
      return nullptr;
    Arguments.push_back(StaysScalar ? B.rowOf(Argument) : B.vectorOf(Argument));
  }
  return IsMath ? callMath(B, Call, Arguments)
                : B.CreateIntrinsic(wideTypeOf(Call.getType()), Id, Arguments);
}

/// Or its distance from another.
bool isAddress(const Value *V) {
  const auto *Difference = dyn_cast<SubOperator>(V);
  return isa<PtrToIntInst>(Difference ? Difference->getOperand(0) : V);
}

Value *widenOnParts(WarpBuilder &B, Instruction &I) {
  auto Wide = [&](unsigned Operand) { return B.vectorOf(I.getOperand(Operand)); };
  if (auto *Extract = dyn_cast<ExtractValueInst>(&I))
    return partOf(B, Wide(0), Extract->getIndices());
  if (auto *Insert = dyn_cast<InsertValueInst>(&I))
    return withPart(B, Wide(0), Insert->getIndices(), Wide(1));
  if (isa<SelectInst>(I) && !hasParts(I.getOperand(0)->getType()))
    return B.blend(I.getType(), Wide(0), Wide(1), Wide(2));
  if (isa<FreezeInst>(I))
    return B.CreateFreeze(Wide(0));
  if (!isa<ExtractElementInst, InsertElementInst>(I))
    return nullptr;
  auto *Index = dyn_cast<ConstantInt>(I.getOperand(I.getNumOperands() - 1));
  if (!Index)
    return nullptr;
  unsigned Element = Index->getZExtValue();
  return isa<ExtractElementInst>(I) ? partOf(B, Wide(0), Element)
                                    : withPart(B, Wide(0), Element, Wide(1));
}

} // namespace

static Value *lowWordsOf(WarpBuilder &B, Value *V, unsigned Depth) {
  Type *Words = wideTypeOf(B.getInt32Ty());
  auto *Step = dyn_cast<Instruction>(V);
  if (Step && isa<SExtInst, ZExtInst>(Step) && !hasParts(Step->getType()))
    return B.CreateIntCast(B.vectorOf(Step->getOperand(0)), Words, isa<SExtInst>(Step));
  if (Step && Depth && B.Values.of(V).IsVarying) {
    auto Low = [&](Value *Operand) { return lowWordsOf(B, Operand, Depth - 1); };
    if (isa<PtrToIntInst>(Step))
      return Low(Step->getOperand(0));
    if (is_contained({Instruction::Add, Instruction::Sub, Instruction::Mul}, Step->getOpcode())) {
      Value *Left = Low(Step->getOperand(0));
      return B.CreateBinOp(cast<BinaryOperator>(Step)->getOpcode(), Left, Low(Step->getOperand(1)));
    }
    OffsetTerms Indices;
    if (APInt Fixed(64, 0);
        isa<GetElementPtrInst>(Step) &&
        cast<GEPOperator>(Step)->collectOffset(Step->getDataLayout(), 64, Indices, Fixed)) {
      Value *Sum = B.CreateAdd(Low(Step->getOperand(0)), ConstantInt::get(Words, Fixed.trunc(32)));
      for (auto &[Index, Scale] : Indices)
        Sum = B.CreateAdd(Sum, B.CreateMul(Low(Index), ConstantInt::get(Words, Scale.trunc(32))));
      return Sum;
    }
  }
  return V->getType()->isPointerTy() ? B.CreatePtrToInt(B.vectorOf(V), Words)
                                     : B.CreateSExtOrTrunc(B.vectorOf(V), Words);
}

Value *lowWordsOf(WarpBuilder &B, Value *V) {
  // A step with two uses is visited twice.
  constexpr unsigned MaxDepth = 8;
  return lowWordsOf(B, V, MaxDepth);
}

Value *widen(WarpBuilder &B, Instruction &I) {
  if (hasParts(I.getType()) ||
      any_of(I.operands(), [](Value *V) { return hasParts(V->getType()); }))
    return widenOnParts(B, I);
  if (auto *Call = dyn_cast<CallInst>(&I))
    return widenCall(B, *Call);
  if (Value *Sum = widenDotProduct(B, I))
    return Sum;
  if (isa<PtrToIntInst>(I) && I.getType()->isIntegerTy(32))
    return lowWordsOf(B, I.getOperand(0));
  if (isa<TruncInst>(I) && I.getType()->isIntegerTy(32) && isAddress(I.getOperand(0)))
    return lowWordsOf(B, I.getOperand(0));
  if (I.isIntDivRem() && !isSafeToSpeculativelyExecute(&I))
    return I.getType()->getIntegerBitWidth() <= 32 ? divideAsDoubles(B, I) : nullptr;

  SmallVector<Value *> Operands;
  bool HasVector = false;
  for (auto [Index, Operand] : enumerate(I.operands())) {
    bool MayStayScalar = isa<GetElementPtrInst>(I) || (isa<SelectInst>(I) && Index == 0);
    bool StaysScalar = MayStayScalar && B.Values.of(Operand).isUniform();
    Operands.push_back(StaysScalar ? B.rowOf(Operand) : B.vectorOf(Operand));
    HasVector |= !StaysScalar;
  }
  if (!HasVector)
    Operands[0] = B.vectorOf(I.getOperand(0));
  return B.cloneWith(I, Operands, wideTypeOf(I.getType()));
}

void emitComputation(WarpBuilder &B, Instruction &I) {
  if (B.isDeferred(&I))
    return;
  if (!B.Values.of(&I).IsVarying)
    emitLinear(B, I);
  else if (Value *Vector = widen(B, I))
    B.defineVarying(&I, Vector);
  else
    emitLaneByLane(B, I);
}

} // namespace waste
