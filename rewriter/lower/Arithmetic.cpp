// The GPU's arithmetic, where it differs from what C++ on a CPU gives.
#include "rewriter/ir/Denormals.h"
#include "rewriter/lower/MathCalls.h"
#include "rewriter/lower/Steps.h"
#include "rewriter/target/Target.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Cloning.h"

#include <cmath>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace waste {
namespace {

/// A shift by the width or more shifts every bit out.
Value *clampShift(IRBuilderBase &B, BinaryOperator &Shift) {
  Value *Shifted = Shift.getOperand(0), *Amount = Shift.getOperand(1);
  Type *Integer = Shift.getType();
  Constant *Widest = ConstantInt::get(Integer, Integer->getScalarSizeInBits() - 1);
  Value *InRange = B.CreateICmpULE(Amount, Widest);
  if (match(InRange, m_One()))
    return nullptr;
  if (Shift.getOpcode() == Instruction::AShr)
    return B.CreateAShr(Shifted, B.CreateSelect(InRange, Amount, Widest));
  return B.CreateSelect(InRange, B.CreateBinOp(Shift.getOpcode(), Shifted, Amount),
                        Constant::getNullValue(Integer));
}

/// Division never traps: by zero it gives all ones, and the one quotient that overflows wraps.
Value *guardDivision(IRBuilderBase &B, BinaryOperator &Division) {
  Value *Dividend = Division.getOperand(0), *Divisor = Division.getOperand(1);
  const APInt *Fixed = nullptr;
  if (match(Divisor, m_APInt(Fixed)) && !Fixed->isZero() && !Fixed->isAllOnes())
    return nullptr;
  Type *Integer = Division.getType();
  Constant *AllOnes = Constant::getAllOnesValue(Integer);
  // The tests look only at the divisor, which is often the same for all lanes.
  Value *ByZero = B.CreateIsNull(Divisor), *Traps = ByZero, *Special = AllOnes;
  if (Division.getOpcode() == Instruction::SDiv || Division.getOpcode() == Instruction::SRem) {
    Traps = B.CreateOr(ByZero, B.CreateICmpEQ(Divisor, AllOnes));
    Value *ByMinusOne = Division.getOpcode() == Instruction::SDiv ? B.CreateNeg(Dividend)
                                                                  : Constant::getNullValue(Integer);
    Special = B.CreateSelect(ByZero, AllOnes, ByMinusOne);
  }
  Value *Safe = B.CreateSelect(Traps, ConstantInt::get(Integer, 1), Divisor);
  return B.CreateSelect(Traps, Special, B.CreateBinOp(Division.getOpcode(), Dividend, Safe));
}

/// Spelt out, because x86 takes the saturating intrinsics apart lane by lane.
Value *saturateConversion(IRBuilderBase &B, CastInst &Conversion) {
  Value *Real = Conversion.getOperand(0);
  bool IsSigned = Conversion.getOpcode() == Instruction::FPToSI;
  unsigned Bits = std::max(32U, Conversion.getType()->getScalarSizeInBits());
  Type *Integer = Conversion.getType()->getWithNewBitWidth(Bits);
  APInt TopBit = APInt::getSignMask(Bits), Zero(Bits, 0);
  double Above = std::ldexp(1.0, static_cast<int>(Bits) - IsSigned);
  bool NanGivesZero = Bits == 32 && !Real->getType()->getScalarType()->isDoubleTy();

  Value *Result = B.CreateCast(Conversion.getOpcode(), Real, Integer);
  auto Override = [&](Value *Condition, const APInt &Fixed) {
    Result = B.CreateSelect(Condition, ConstantInt::get(Integer, Fixed), Result);
  };
  Override(B.CreateFCmpOLE(Real, ConstantFP::get(Real->getType(), IsSigned ? -Above : 0)),
           IsSigned ? TopBit : Zero);
  Override(B.CreateFCmpOGE(Real, ConstantFP::get(Real->getType(), Above)),
           IsSigned ? ~TopBit : ~Zero);
  Override(B.CreateFCmpUNO(Real, Real), NanGivesZero ? Zero : TopBit);
  return B.CreateTrunc(Result, Conversion.getType());
}

/// LLVM may take either of two zeros, but on a GPU the negative one is the smaller.
Value *orderZeros(IRBuilderBase &B, IntrinsicInst &Extreme) {
  Value *X = Extreme.getOperand(0), *Y = Extreme.getOperand(1);
  Type *Real = Extreme.getType();
  Type *Integer = Real->getWithNewType(B.getIntNTy(Real->getScalarSizeInBits()));
  auto Merge = Extreme.getIntrinsicID() == Intrinsic::minnum ? Instruction::Or : Instruction::And;
  Value *Merged = B.CreateBinOp(Merge, B.CreateBitCast(X, Integer), B.CreateBitCast(Y, Integer));
  return B.CreateSelect(B.CreateFCmpOEQ(X, Y), B.CreateBitCast(Merged, Real),
                        B.Insert(Extreme.clone()));
}

/// The device library converts halves bit by bit, which most CPUs do in one instruction.
Value *convertHalf(IRBuilderBase &B, CallInst &Call) {
  StringRef Callee = Call.getCalledOperand()->getName();
  if (Callee == "__waste_from_half") {
    Value *Bits = B.CreateTrunc(Call.getOperand(0), B.getInt16Ty());
    Value *Real = B.CreateFPExt(B.CreateBitCast(Bits, B.getHalfTy()), B.getFloatTy());
    Value *Nan = B.CreateBitCast(B.getInt32(0x7fffffff), B.getFloatTy());
    // A test of Real would be narrowed to halves, which x86 compares one at a time.
    return B.CreateSelect(B.CreateICmpUGT(B.CreateAnd(Bits, 0x7fff), B.getInt16(0x7c00)), Nan,
                          Real);
  }
  if (Callee == "__waste_to_half") {
    Value *Real = Call.getOperand(0);
    Value *Bits = B.CreateBitCast(B.CreateFPTrunc(Real, B.getHalfTy()), B.getInt16Ty());
    return B.CreateZExt(B.CreateSelect(B.CreateFCmpUNO(Real, Real), B.getInt16(0x7fff), Bits),
                        Call.getType());
  }
  return nullptr;
}

/// The mode becomes a constant when the caller is inlined.
Value *fuseRounded(IRBuilderBase &B, CallInst &Call, const Target &Cpu) {
  constexpr unsigned ModeCount = 4;
  Value *Result = nullptr;
  for (unsigned Mode = 0; Mode < ModeCount; ++Mode) {
    Value *Own =
        Cpu.emitRoundedFma(B, Call.getOperand(0), Call.getOperand(1), Call.getOperand(2), Mode);
    if (!Own)
      return nullptr;
    Result = Result
                 ? B.CreateSelect(B.CreateICmpEQ(Call.getOperand(3), B.getInt32(Mode)), Own, Result)
                 : Own;
  }
  return Result;
}

struct Product {
  Instruction *Multiply = nullptr;
  bool IsNegated = false;
};

Product fusibleProduct(Instruction &Sum, unsigned Operand) {
  Value *Term = Sum.getOperand(Operand);
  bool IsNegated = match(Term, m_FNeg(m_Value(Term)));
  auto *Multiply = dyn_cast<Instruction>(Term);
  if (!Multiply || Multiply->getOpcode() != Instruction::FMul || !Multiply->hasAllowContract() ||
      Multiply->getParent() != Sum.getParent())
    return {};
  return {Multiply, IsNegated};
}

void fuse(Instruction &Sum) {
  Product Left = fusibleProduct(Sum, 0), Right = fusibleProduct(Sum, 1);
  bool UseRight = Right.Multiply &&
                  (!Left.Multiply || Left.Multiply->getNumUses() > Right.Multiply->getNumUses());
  Product Chosen = UseRight ? Right : Left;
  if (!Chosen.Multiply)
    return;
  IRBuilder<> B(&Sum);
  bool Subtracts = Sum.getOpcode() == Instruction::FSub;
  Value *Factor = Chosen.Multiply->getOperand(0), *Addend = Sum.getOperand(UseRight ? 0 : 1);
  if (Chosen.IsNegated != (Subtracts && UseRight))
    Factor = B.CreateFNeg(Factor);
  if (Subtracts && !UseRight)
    Addend = B.CreateFNeg(Addend);
  Sum.replaceAllUsesWith(B.CreateIntrinsic(Intrinsic::fma, Sum.getType(),
                                           {Factor, Chosen.Multiply->getOperand(1), Addend}));
  Sum.eraseFromParent();
}

/// Whether I computes with its operands, as opposed to moving their bits.
bool computes(const Instruction &I) {
  if (const auto *Call = dyn_cast<IntrinsicInst>(&I))
    return Call->getIntrinsicID() != Intrinsic::copysign &&
           Call->getIntrinsicID() != Intrinsic::fabs && Call->doesNotAccessMemory();
  return isa<BinaryOperator, FCmpInst, FPExtInst, FPTruncInst>(I) || isSleefCall(I);
}

bool isSingle(const Value &V) { return V.getType()->getScalarType()->isFloatTy(); }

constexpr StringLiteral ShieldAttribute = "waste.shield";

/// Moves the operation into a function of its own.
void shield(Instruction &Operation) {
  SmallVector<Value *> Inputs;
  SmallVector<Type *> Types;
  for (Value *Operand : Operation.operand_values())
    if (!isa<Constant>(Operand)) {
      Inputs.push_back(Operand);
      Types.push_back(Operand->getType());
    }
  Function *Shield =
      Function::Create(FunctionType::get(Operation.getType(), Types, false),
                       GlobalValue::InternalLinkage, ShieldAttribute, Operation.getModule());
  Shield->addFnAttr(ShieldAttribute);
  Shield->addFnAttr(Attribute::Speculatable);
  Shield->setDoesNotAccessMemory();
  Shield->setDoesNotThrow();
  Shield->setWillReturn();
  Operation.replaceAllUsesWith(IRBuilder<>(&Operation).CreateCall(Shield, Inputs));

  Argument *Next = Shield->arg_begin();
  for (Use &Operand : Operation.operands())
    if (!isa<Constant>(Operand))
      Operand.set(Next++);
  Operation.setDebugLoc({});
  Operation.moveBefore(
      IRBuilder<>(BasicBlock::Create(Shield->getContext(), "", Shield)).CreateRet(&Operation));
}

} // namespace

void defineArithmetic(Function &F, const Target &Cpu) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    IRBuilder<> B(&I);
    Value *Defined = nullptr;
    if (I.isShift())
      Defined = clampShift(B, cast<BinaryOperator>(I));
    else if (I.isIntDivRem())
      Defined = guardDivision(B, cast<BinaryOperator>(I));
    else if (isa<FPToSIInst, FPToUIInst>(I))
      Defined = saturateConversion(B, cast<CastInst>(I));
    else if (match(&I,
                   m_CombineOr(m_Intrinsic<Intrinsic::minnum>(), m_Intrinsic<Intrinsic::maxnum>())))
      Defined = orderZeros(B, cast<IntrinsicInst>(I));
    else if (auto *Call = dyn_cast<CallInst>(&I);
             Call && Call->getCalledOperand()->getName() == "__waste_fuse_rounded")
      Defined = fuseRounded(B, *Call, Cpu);
    else if (Call && Cpu.Has.ConvertsHalves)
      Defined = convertHalf(B, *Call);
    if (Defined) {
      I.replaceAllUsesWith(Defined);
      I.eraseFromParent();
    }
  }
}

void fuseMultiplyAdds(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if ((I.getOpcode() == Instruction::FAdd || I.getOpcode() == Instruction::FSub) &&
        I.hasAllowContract())
      fuse(I);
  // Left to itself, the back end would fuse differently for each engine.
  for (Instruction &I : instructions(F))
    if (isa<FPMathOperator>(I))
      I.setHasAllowContract(false);
}

Value *emitFlush(IRBuilderBase &B, Value *Real) {
  Type *Integer = Real->getType()->getWithNewType(B.getInt32Ty());
  Value *Bits = B.CreateBitCast(Real, Integer);
  Value *IsTiny = B.CreateIsNull(B.CreateAnd(Bits, 0x7f800000));
  return B.CreateBitCast(B.CreateSelect(IsTiny, B.CreateAnd(Bits, 0x80000000), Bits),
                         Real->getType());
}

bool isShield(const Function &F) { return F.hasFnAttribute(ShieldAttribute); }

// Flushing must wait until multiplications and additions have been fused. By then functions have
// been inlined into each other, and no mark on an instruction would have survived the optimizer.
bool shieldFromFlushing(ArrayRef<Function *> Functions, bool FlushesByDefault) {
  auto Flushes = [&](const Function *F) { return flushes(*F).value_or(FlushesByDefault); };
  if (none_of(Functions, Flushes))
    return false;
  for (Function *F : Functions) {
    if (Flushes(F))
      continue;
    fuseMultiplyAdds(*F);
    for (Instruction &I : make_early_inc_range(instructions(F)))
      if (computes(I) && !I.getType()->isVoidTy() &&
          (isSingle(I) || any_of(I.operand_values(), [](Value *V) { return isSingle(*V); })))
        shield(I);
  }
  return true;
}

// The CPU's own flush-to-zero mode would catch doubles too, which the GPU leaves alone.
void flushDenormals(Function &F) {
  SmallVector<Instruction *> Operations;
  for (Instruction &I : instructions(F))
    if (computes(I))
      Operations.push_back(&I);

  for (Instruction *I : Operations) {
    IRBuilder<> B(I);
    for (Use &Operand : I->operands())
      if (auto *Source = dyn_cast<Instruction>(Operand);
          isSingle(*Operand) && !(Source && computes(*Source)))
        Operand.set(emitFlush(B, Operand));
  }
  for (Instruction *I : Operations) {
    if (!isSingle(*I))
      continue;
    SmallVector<Use *> Uses(make_pointer_range(I->uses()));
    IRBuilder<> B(I->getNextNode());
    Value *Result = emitFlush(B, I);
    for (Use *U : Uses)
      U->set(Result);
  }

  SmallVector<CallInst *> Shielded;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallInst>(&I);
        Call && Call->getCalledFunction() && isShield(*Call->getCalledFunction()))
      Shielded.push_back(Call);
  for (CallInst *Call : Shielded) {
    InlineFunctionInfo Info;
    InlineFunction(*Call, Info);
  }
}

} // namespace waste
