#include "rewriter/lower/MathCalls.h"

#include "devrt/base/abi/KernelABI.h"
#include "rewriter/lower/InlineMath.h"

#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>

using namespace llvm;

namespace waste {
namespace {

struct SleefFunction {
  StringLiteral Name, Precise, Coarse;
};

constexpr SleefFunction SleefFunctions[] = {
#define SLEEF_MATH(Name, Precise, Coarse) {#Name, #Precise, #Coarse},
#include "rewriter/ir/DeviceLibrary.def"
};

constexpr std::pair<StringLiteral, Value *(*)(IRBuilderBase &, Value *)> InlineFunctions[] = {
    {"exp", emitExp}, {"log", emitLog}, {"tanh", emitTanh}};

/// Knows sinf, sin and llvm.sin.* alike.
const SleefFunction *sleefFunctionOf(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  if (!Callee || !Callee->isDeclaration() ||
      !(I.getType()->isFloatTy() || I.getType()->isDoubleTy()))
    return nullptr;
  StringRef Name = Callee->getName();
  if (Name.consume_front("llvm."))
    Name = Name.split('.').first;
  else if (I.getType()->isFloatTy())
    Name.consume_back("f");
  const auto *Found = find_if(SleefFunctions, [&](auto &Row) { return Row.Name == Name; });
  return Found == std::end(SleefFunctions) ? nullptr : Found;
}

Value *emitCall(IRBuilderBase &B, const SleefFunction &Row, ArrayRef<Value *> Arguments,
                const Target &Cpu, bool Coarse) {
  StringRef ScalarSuffix = Cpu.Has.FusesMultiplyAdds ? "purecfma" : "purec";
  Type *Real = Arguments[0]->getType()->getScalarType();
  bool IsVector = Arguments[0]->getType()->isVectorTy();
  unsigned Width = IsVector ? Cpu.Has.VectorBits / Real->getScalarSizeInBits() : 1;
  std::string Name = formatv("Sleef_{0}{1}{2}_{3}{4}", Row.Name, Real->isFloatTy() ? 'f' : 'd',
                             Width, Coarse && Real->isFloatTy() ? Row.Coarse : Row.Precise,
                             IsVector ? Cpu.Has.SleefSuffix : ScalarSuffix);

  Type *Piece = IsVector ? FixedVectorType::get(Real, Width) : Real;
  FunctionCallee Callee = B.GetInsertBlock()->getModule()->getOrInsertFunction(
      Name, FunctionType::get(Piece, SmallVector<Type *>(Arguments.size(), Piece), false));
  auto *Declaration = cast<Function>(Callee.getCallee());
  Declaration->setDoesNotAccessMemory();
  Declaration->setDoesNotThrow();
  Declaration->setWillReturn();
  Declaration->addFnAttr(Attribute::NonLazyBind);
  if (!IsVector)
    return B.CreateCall(Callee, Arguments);

  SmallVector<Value *> Results;
  for (unsigned First = 0; First < abi::WarpSize; First += Width) {
    SmallVector<Value *> Pieces;
    for (Value *Argument : Arguments)
      Pieces.push_back(B.CreateShuffleVector(Argument, createSequentialMask(First, Width, 0)));
    Results.push_back(B.CreateCall(Callee, Pieces));
  }
  return concatenateVectors(B, Results);
}

/// Some of SLEEF's functions overflow before their results do. This brings a huge argument back
/// into their range, and makes up for that in the result.
Value *overWholeRange(IRBuilderBase &B, StringRef Name, Value *X,
                      function_ref<Value *(Value *)> Call) {
  bool IsFloat = X->getType()->getScalarType()->isFloatTy();
  auto Number = [&](double N) { return ConstantFP::get(X->getType(), N); };
  auto Size = [&] { return B.CreateUnaryIntrinsic(Intrinsic::fabs, X); };
  auto Signed = [&](double N) { return B.CreateCopySign(Number(N), X); };
  if (Name == "sinh" || Name == "cosh") {
    Value *IsHuge = B.CreateFCmpOGT(Size(), Number(IsFloat ? 88 : 709));
    Value *Result = Call(B.CreateSelect(IsHuge, B.CreateFSub(X, Signed(1)), X));
    return B.CreateSelect(IsHuge, B.CreateFMul(Result, Number(numbers::e)), Result);
  }
  if (Name == "log1p") {
    constexpr int Shift = 8;
    Value *IsHuge = B.CreateFCmpOGT(X, Number(IsFloat ? 1e37 : 1e306));
    Value *Result = Call(B.CreateSelect(IsHuge, B.CreateFMul(X, Number(1.0 / (1 << Shift))), X));
    Result = B.CreateSelect(IsHuge, B.CreateFAdd(Result, Number(Shift * numbers::ln2)), Result);
    return B.CreateSelect(B.CreateFCmpOLT(Size(), Number(0x1p-60)), X, Result);
  }
  if (Name != "asinh" && Name != "acosh")
    return Call(X);
  // Beyond Edge both are logarithms, and SLEEF manages up to its square.
  int Edge = IsFloat ? 30 : 250;
  Value *Added = Number(0);
  for (int Step = 0; Step < 3; ++Step) {
    Value *IsHuge = B.CreateFCmpOGT(Size(), Number(std::ldexp(1, 2 * Edge)));
    X = B.CreateSelect(IsHuge, B.CreateFMul(X, Number(std::ldexp(1, -Edge))), X);
    Added = B.CreateSelect(IsHuge, Number((Step + 1) * Edge * numbers::ln2), Added);
  }
  Value *Result = Call(X);
  return B.CreateFAdd(Result, B.CreateCopySign(Added, X));
}

} // namespace

bool isSleefCall(const Instruction &I) { return sleefFunctionOf(I) != nullptr; }

Value *callSleef(IRBuilderBase &B, const CallInst &Original, ArrayRef<Value *> Arguments,
                 const Target &Cpu, bool Coarse) {
  const SleefFunction &Row = *sleefFunctionOf(Original);
  for (auto [Name, Emit] : InlineFunctions)
    if (Row.Name == Name && Original.getType()->isFloatTy() && Cpu.Has.FusesMultiplyAdds)
      return Emit(B, Arguments[0]);
  if (Arguments.size() > 1)
    return emitCall(B, Row, Arguments, Cpu, Coarse);
  return overWholeRange(B, Row.Name, Arguments[0],
                        [&](Value *X) { return emitCall(B, Row, X, Cpu, Coarse); });
}

} // namespace waste
