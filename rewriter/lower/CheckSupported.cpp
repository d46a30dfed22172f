#include "rewriter/ir/DeviceModule.h"
#include "rewriter/ir/SourcePlace.h"
#include "rewriter/lower/Steps.h"
#include "rewriter/ptx/Steps.h"

#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace waste {
namespace {

Error checkCall(const CallInst &Call) {
  if (Attribute Why = Call.getFnAttr(PtxProblemAttribute); Why.isValid())
    return errorAt(Call, "inline PTX: " + Why.getValueAsString());
  if (Call.isInlineAsm())
    return Error::success();
  const Function &Callee = *Call.getCalledFunction();
  StringRef Name = Callee.getName();
  if (!Callee.isDeclaration() || Callee.isIntrinsic() || Name.starts_with("__waste") ||
      isDeviceLibraryFunction(Name) || symbolInfo(Callee))
    return Error::success();
  if (Name == "__cxa_allocate_exception" || Name == "__cxa_throw")
    return errorAt(Call, "device code does not support exceptions");
  return errorAt(Call,
                 "device code calls '" + demangle(Name) + "', which has no device definition");
}

const GlobalVariable *undefinedVariableIn(const Value &Operand) {
  if (const auto *Variable = dyn_cast<GlobalVariable>(&Operand)) {
    std::optional<SymbolInfo> Info = symbolInfo(*Variable);
    bool IsDynamicShared = Info && Info->Space == SymbolSpace::Shared;
    return Variable->isDeclaration() && !IsDynamicShared ? Variable : nullptr;
  }
  if (const auto *Expression = dyn_cast<ConstantExpr>(&Operand))
    for (const Value *Part : Expression->operands())
      if (const GlobalVariable *Found = undefinedVariableIn(*Part))
        return Found;
  return nullptr;
}

} // namespace

Error checkSupported(const Function &F) {
  for (const Instruction &I : instructions(F)) {
    if (const auto *Call = dyn_cast<CallInst>(&I))
      if (Error Problem = checkCall(*Call))
        return Problem;
    if (isa<VAArgInst, CallBrInst, IndirectBrInst>(I))
      return errorAt(I, Twine("device code does not support '") + I.getOpcodeName() + "'");
    for (const Value *Operand : I.operands())
      if (const GlobalVariable *Variable = undefinedVariableIn(*Operand))
        return errorAt(I, "device code uses '" + demangle(Variable->getName()) +
                              "', which has no device definition");
  }
  return Error::success();
}

} // namespace waste
