#include "rewriter/lower/Program.h"

#include "rewriter/ir/StructCopies.h"
#include "rewriter/lower/FloatAtomics.h"
#include "rewriter/lower/Steps.h"
#include "rewriter/ptx/Steps.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace waste {
namespace {

constexpr StringLiteral Tidy = "lower-expect,sroa,early-cse,simplifycfg";
/// Leaves other memory accesses as they were written.
constexpr StringLiteral TidyLocals =
    "lower-expect,sroa,instsimplify,simplifycfg<no-speculate-blocks>";

// These passes must keep the shape that the vectorizer reads: none threads jumps or widens indices.
// Unrolling comes before the last SROA so that small local arrays end up in registers.
constexpr StringLiteral Simplify =
    "sroa,early-cse<memssa>,simplifycfg,instcombine<no-verify-fixpoint>,lower-constant-intrinsics,"
    "loop-mssa(loop-instsimplify,loop-simplifycfg,loop-rotate,licm),simplifycfg,"
    "instcombine<no-verify-fixpoint>,loop(loop-deletion,loop-unroll-full),sroa,memcpyopt";
constexpr StringLiteral SimplifyAgain =
    "sroa,gvn<no-pre;no-load-pre>,sccp,instcombine<no-verify-fixpoint>,correlated-propagation,"
    "loop-mssa(licm),adce,simplifycfg,instcombine<no-verify-fixpoint>";

void eraseFunctionsBesides(Module &M, ArrayRef<Function *> Roots) {
  SmallVector<Function *> Reached = reachableFunctions(Roots), Dead;
  SmallPtrSet<Function *, 32> Live(Reached.begin(), Reached.end());
  for (Function &F : M)
    if (!F.isDeclaration() && !Live.contains(&F))
      Dead.push_back(&F);
  for (Function *F : Dead)
    F->dropAllReferences();
  for (Function *F : Dead)
    F->eraseFromParent();
}

DeviceOptions optionsFor(const Module &M, abi::Variant Way) {
  DeviceOptions Options = deviceOptions(M);
  // The checks must see a kernel whole.
  Options.Debug &= !Way.RaisesEvents;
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

Program::Program(Module &M, Target &Cpu, abi::Variant Way)
    : M(M), Cpu(Cpu), Way(Way), Options(optionsFor(M, Way)), Variables(M), Records(M) {}

Error Program::prepare(StringRef OnlyKernel) {
  expandAsmStatements(M);
  requirePtxInlining(M);
  normalize(M);
  lowerLibraryCalls(M);
  lowerFunctionPointers(M);
  for (Function &F : M)
    if (kernelInfo(F) && (OnlyKernel.empty() || F.getName() == OnlyKernel))
      Kernels.push_back(&F);
  eraseFunctionsBesides(M, Kernels);

  for (Function *F : reachableFunctions(Kernels)) {
    Cpu.claim(*F);
    defineArithmetic(*F, Cpu);
  }
  Flushes = shieldFromFlushing(reachableFunctions(Kernels), Options.FlushDenormals);
  markStructCopies(M);
  inlineCalls(M, Cpu, Options.Debug ? "" : Way.RaisesEvents ? TidyLocals : Tidy);
  eraseFunctionsBesides(M, Kernels);

  for (Function *F : reachableFunctions(Kernels)) {
    if (isShield(*F))
      continue;
    finishPtx(*F);
    recoverPointers(*F);
    lowerBuiltinVariables(*F);
    if (Way.RaisesEvents)
      raiseEvents(*this, *F);
    dropScopes(*F);
    optimize(*F);
  }
  // Only now, so that code which turned out to be dead may be anything.
  for (Function *F : reachableFunctions(Kernels))
    if (Error Problem = checkSupported(*F))
      return Problem;
  // Code for the checks is optimized less, and may keep variables that the default code lost.
  if (OnlyKernel.empty() && Options.MaxSharedSize != 0)
    for (Function *Kernel : Kernels)
      if (Error Problem = checkSharedSize(*Kernel, Options.MaxSharedSize))
        return Problem;
  return Error::success();
}

void Program::optimize(Function &F) {
  if (!Options.Debug)
    Cpu.runPasses(F, Simplify);
  settleAddressSpaces(F);
  expandBlockMoves(F);
  if (!Options.Debug)
    Cpu.runPasses(F, SimplifyAgain);
  splitAccesses(F);
  if (!Options.Debug)
    Cpu.runPasses(F, "scalarizer,instsimplify");
  fuseMultiplyAdds(F);
  if (Flushes)
    flushDenormals(F);
}

void Program::finish(GlobalVariable &Root) {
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
  for (Function &F : M) {
    expandFloatAtomics(F);
    Cpu.finish(F);
  }
}

} // namespace waste
