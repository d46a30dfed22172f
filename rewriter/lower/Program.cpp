#include "rewriter/lower/Program.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace waste {
namespace {

DeviceOptions optionsFor(const Module &M, abi::Variant Way) {
  DeviceOptions Options = deviceOptions(M);
  // The checks must see a kernel whole.
  Options.Debug &= !Way.RaisesEvents && !Way.FollowsValues;
  return Options;
}

void collectGlobals(Value *V, SetVector<Value *> &Reached) {
  if (isa<Constant>(V) && !isa<ConstantData>(V))
    Reached.insert(V);
}

} // namespace

SmallVector<Function *> reachableFunctions(ArrayRef<Function *> Roots) {
  SmallSetVector<Function *, 8> Reached(Roots.begin(), Roots.end());
  for (size_t Next = 0; Next < Reached.size(); ++Next)
    for (Instruction &I : instructions(Reached[Next]))
      if (auto *Call = dyn_cast<CallInst>(&I))
        if (Function *Callee = Call->getCalledFunction(); Callee && !Callee->isDeclaration())
          Reached.insert(Callee);
  return {Reached.begin(), Reached.end()};
}

Program::Program(Module &M, Target &Cpu, abi::Variant Way, StringRef OnlyKernel)
    : M(M), Cpu(Cpu), Way(Way), OnlyKernel(OnlyKernel), Options(optionsFor(M, Way)), Variables(M),
      Records(M) {}

void Program::eraseUncalledFunctions() {
  SmallVector<Function *> Reached = reachableFunctions(Kernels), Dead;
  SmallPtrSet<Function *, 32> Live(Reached.begin(), Reached.end());
  for (Function &F : M)
    if (!F.isDeclaration() && !Live.contains(&F))
      Dead.push_back(&F);
  for (Function *F : Dead)
    F->dropAllReferences();
  for (Function *F : Dead)
    F->eraseFromParent();
}

GlobalVariable &Program::keepOnly(Constant *Description, StringRef Name) {
  GlobalVariable &Root = *new GlobalVariable(M, Description->getType(), true,
                                             GlobalValue::ExternalLinkage, Description, Name);
  SetVector<Value *> Reached;
  Reached.insert(&Root);
  for (size_t Next = 0; Next < Reached.size(); ++Next) {
    for (Value *Operand : cast<User>(Reached[Next])->operands())
      collectGlobals(Operand, Reached);
    if (auto *F = dyn_cast<Function>(Reached[Next]))
      for (Instruction &I : instructions(F))
        for (Value *Operand : I.operands())
          collectGlobals(Operand, Reached);
  }

  SmallVector<GlobalObject *> Dead;
  for (GlobalObject &Symbol : M.global_objects())
    if (!Reached.contains(&Symbol))
      Dead.push_back(&Symbol);
  for (GlobalObject *Symbol : Dead) {
    if (auto *F = dyn_cast<Function>(Symbol))
      F->dropAllReferences();
    else if (auto *Variable = dyn_cast<GlobalVariable>(Symbol))
      Variable->setInitializer(nullptr);
  }
  for (GlobalObject *Symbol : Dead) {
    Symbol->removeDeadConstantUsers();
    Symbol->eraseFromParent();
  }
  return Root;
}

} // namespace waste
