#include "rewriter/ir/DeviceModule.h"
#include "rewriter/ir/SourcePlace.h"
#include "rewriter/lower/Program.h"
#include "rewriter/lower/Steps.h"
#include "rewriter/ptx/Steps.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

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

SmallVector<GlobalVariable *> sharedVariablesOf(Function &Kernel) {
  VariableSet Used;
  for (Function *F : reachableFunctions(&Kernel))
    for (const Instruction &I : instructions(F))
      collectVariables(I, Used);
  SmallVector<GlobalVariable *> Shared;
  for (GlobalVariable &Variable : Kernel.getParent()->globals())
    if (Used.contains(&Variable) && isShared(Variable) && !Variable.isDeclaration())
      Shared.push_back(&Variable);
  return Shared;
}

uint64_t sizeOf(ArrayRef<GlobalVariable *> Variables) {
  uint64_t Total = 0;
  for (const GlobalVariable *Variable : Variables)
    Total += Variable->getDataLayout().getTypeAllocSize(Variable->getValueType());
  return Total;
}

void eraseWritesIfNeverRead(GlobalVariable &Variable) {
  SmallVector<Value *> Reached{&Variable};
  for (size_t Next = 0; Next < Reached.size(); ++Next)
    for (Use &Each : Reached[Next]->uses()) {
      const auto *Store = dyn_cast<StoreInst>(Each.getUser());
      if (Store ? !Store->isSimple() || Each.getOperandNo() != StoreInst::getPointerOperandIndex()
                : !isa<GEPOperator>(Each.getUser()))
        return;
      Reached.push_back(Each.getUser());
    }
  for (Value *Each : reverse(Reached))
    if (auto *I = dyn_cast<Instruction>(Each))
      I->eraseFromParent();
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
  // As nvcc does, but only where it matters: until then, the writes are worth checking.
  if (sizeOf(sharedVariablesOf(Kernel)) > Limit)
    for (GlobalVariable *Variable : sharedVariablesOf(Kernel))
      eraseWritesIfNeverRead(*Variable);
  uint64_t Total = sizeOf(sharedVariablesOf(Kernel));
  if (Total <= Limit)
    return Error::success();
  std::string Text = "the __shared__ variables of kernel '" +
                     kernelInfo(Kernel).value_or(KernelInfo{}).DisplayName + "' take " +
                     std::to_string(Total) + " bytes, and the limit is " + std::to_string(Limit) +
                     "; only dynamic shared memory can be larger";
  return make_error<LoweringError>(messageAt(Kernel, Text));
}

} // namespace waste
