#include "rewriter/vectorize/Callees.h"

#include "rewriter/ir/Primitives.h"
#include "rewriter/lower/CallOrder.h"
#include "rewriter/lower/Waits.h"

#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace waste {
namespace {

constexpr StringLiteral TraitsAttribute = "waste.callee";

struct Callee {
  unsigned Traits = 0;
  SmallPtrSet<Function *, 4> Calls;
};

} // namespace

const Instruction *findLateLocal(const Function &F) {
  for (const Instruction &I : instructions(F))
    if (const auto *Local = dyn_cast<AllocaInst>(&I); Local && !Local->isStaticAlloca())
      return Local;
  return nullptr;
}

void describeCallees(KernelCopy &Kernel) {
  DenseMap<Function *, Callee> All;
  const SmallPtrSet<Function *, 8> Recursive = callOrderOf(&Kernel.body()).Recursive;
  for (Function *F : Kernel.callees()) {
    Callee &Own = All[F];
    Own.Traits = (giveWayInLoops(*F, Kernel.program().Cpu) ? MayYield : 0) |
                 (Recursive.contains(F) ? MayRecurse : 0);
    for (Instruction &I : instructions(F)) {
      Own.Traits |= traitsOf(I);
      if (auto *Call = dyn_cast<CallInst>(&I))
        Own.Calls.insert(Call->getCalledFunction());
    }
  }
  auto Spread = [&](unsigned Wanted) {
    for (bool Changed = true; Changed;) {
      Changed = false;
      for (Function *F : reverse(Kernel.callees()))
        for (Callee &Own = All[F]; Function * Called : Own.Calls)
          if (auto Found = All.find(Called); Found != All.end()) {
            Changed |= (Found->second.Traits & Wanted & ~Own.Traits) != 0;
            Own.Traits |= Found->second.Traits & Wanted;
          }
    }
  };

  Spread(MayMeet | MayWait);
  for (auto &[F, Own] : All) {
    const bool FitsWarp = !F->isVarArg() && !findLateLocal(*F);
    // Lanes seldom recurse alike, and a warp's frames are 32 times as large.
    if (!(Own.Traits & (MayMeet | MayWait)) && (!FitsWarp || Recursive.contains(F)))
      Own = {};
    else
      Own.Traits |= FitsWarp ? HasWarpForm : NeedsScalarFibers;
  }
  Spread(~unsigned{HasWarpForm});
  for (auto &[F, Own] : All)
    F->addFnAttr(TraitsAttribute, std::to_string(Own.Traits));
}

unsigned traitsOf(const Function &Callee) {
  return Callee.getFnAttributeAsParsedInteger(TraitsAttribute);
}

unsigned traitsOf(const Instruction &I) {
  if (const std::optional<Primitive> Kind = primitiveCalledBy(I))
    return (isMeeting(*Kind) ? MayMeet : 0) | (isBarrier(*Kind) ? MayPassBarrier : 0) |
           (Kind == Primitive::Wait ? MayWait : 0) | (Kind == Primitive::ExitThread ? MayExit : 0) |
           (Kind == Primitive::Yield || Kind == Primitive::NamedBarrier ? MayYield : 0);
  const auto *Call = dyn_cast<CallInst>(&I);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee && !Callee->isDeclaration() ? traitsOf(*Callee) : 0;
}

} // namespace waste
