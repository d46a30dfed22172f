#include "rewriter/ir/DeviceModule.h"
#include "rewriter/ir/SourcePlace.h"
#include "rewriter/lower/Program.h"
#include "rewriter/lower/Steps.h"
#include "rewriter/ptx/Steps.h"

#include "llvm/ADT/SetVector.h"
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

using VariableSet = SmallSetVector<const GlobalVariable *, 4>;

void collectVariables(const User &Holder, VariableSet &Found) {
  for (const Value *Operand : Holder.operands()) {
    if (const auto *Variable = dyn_cast<GlobalVariable>(Operand))
      Found.insert(Variable);
    else if (const auto *Expression = dyn_cast<ConstantExpr>(Operand))
      collectVariables(*Expression, Found);
  }
}

bool isShared(const GlobalVariable &Variable) {
  std::optional<SymbolInfo> Info = symbolInfo(Variable);
  return Info && Info->Space == SymbolSpace::Shared;
}

} // namespace

Error checkSupported(const Function &F) {
  for (const Instruction &I : instructions(F)) {
    if (const auto *Call = dyn_cast<CallInst>(&I))
      if (Error Problem = checkCall(*Call))
        return Problem;
    if (isa<VAArgInst, CallBrInst, IndirectBrInst>(I))
      return errorAt(I, Twine("device code does not support '") + I.getOpcodeName() + "'");
    VariableSet Used;
    collectVariables(I, Used);
    for (const GlobalVariable *Variable : Used)
      if (Variable->isDeclaration() && !isShared(*Variable))
        return errorAt(I, "device code uses '" + demangle(Variable->getName()) +
                              "', which has no device definition");
  }
  return Error::success();
}

Error checkSharedSize(Function &Kernel, uint64_t Limit) {
  VariableSet Used;
  for (Function *F : reachableFunctions(&Kernel))
    for (const Instruction &I : instructions(F))
      collectVariables(I, Used);
  uint64_t Total = 0;
  for (const GlobalVariable *Variable : Used)
    if (isShared(*Variable) && !Variable->isDeclaration())
      Total += Kernel.getDataLayout().getTypeAllocSize(Variable->getValueType());
  if (Total <= Limit)
    return Error::success();
  std::string Text = "the __shared__ variables of kernel '" +
                     kernelInfo(Kernel).value_or(KernelInfo{}).DisplayName + "' take " +
                     std::to_string(Total) + " bytes, and the limit is " + std::to_string(Limit) +
                     "; only dynamic shared memory can be larger";
  return make_error<LoweringError>(messageAt(Kernel, Text));
}

} // namespace waste
