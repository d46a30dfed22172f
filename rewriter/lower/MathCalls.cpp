#include "rewriter/lower/MathCalls.h"

#include "devrt/abi/CpuLevel.h"
#include "devrt/abi/KernelABI.h"
#include "rewriter/lower/InlineMath.h"

#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"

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

struct InstructionSet {
  unsigned VectorBits;
  StringLiteral VectorSuffix, ScalarSuffix;
};

InstructionSet instructionSetOf(unsigned CpuLevel) {
  if (CpuLevel == abi::Avx512Level)
    return {512, "avx512f", "purecfma"};
  if (CpuLevel == abi::Avx2Level)
    return {256, "avx2", "purecfma"};
  return {128, "sse2", "purec"};
}

} // namespace

bool isSleefCall(const Instruction &I) { return sleefFunctionOf(I) != nullptr; }

Value *callSleef(IRBuilderBase &B, const CallInst &Original, ArrayRef<Value *> Arguments,
                 unsigned CpuLevel, bool Coarse) {
  const SleefFunction &Row = *sleefFunctionOf(Original);
  InstructionSet Set = instructionSetOf(CpuLevel);
  Type *Real = Original.getType();
  for (auto [Name, Emit] : InlineFunctions)
    if (Row.Name == Name && Real->isFloatTy() && CpuLevel >= abi::Avx2Level)
      return Emit(B, Arguments[0]);
  bool IsVector = Arguments[0]->getType()->isVectorTy();
  unsigned Width = IsVector ? Set.VectorBits / Real->getScalarSizeInBits() : 1;
  std::string Name = formatv("Sleef_{0}{1}{2}_{3}{4}", Row.Name, Real->isFloatTy() ? 'f' : 'd',
                             Width, Coarse && Real->isFloatTy() ? Row.Coarse : Row.Precise,
                             IsVector ? Set.VectorSuffix : Set.ScalarSuffix);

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

} // namespace waste
