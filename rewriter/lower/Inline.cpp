// The vectorizer sees one function, and what stays a call runs a lane at a time. So we inline far
// more than a CPU compiler would: callees first, each tidied before it is copied.
#include "rewriter/lower/Steps.h"
#include "rewriter/target/Target.h"

#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace waste {
namespace {

/// A function stops growing at this many instructions, except by callees that are small. That
/// bounds the time to compile it, at the price of calls that run a lane at a time.
constexpr unsigned SizeBudget = 20000, SmallSize = 100;

struct CallOrder {
  SmallVector<Function *> CalleesFirst;
  SmallPtrSet<Function *, 8> Recursive;
};

CallOrder callOrderOf(Module &M) {
  CallGraph Graph(M);
  for (Function &F : M)
    Graph.getExternalCallingNode()->addCalledFunction(nullptr, Graph[&F]);
  CallOrder Order;
  for (auto Group = scc_begin(&Graph); !Group.isAtEnd(); ++Group)
    for (CallGraphNode *Node : *Group)
      if (Function *F = Node->getFunction(); F && !F->isDeclaration()) {
        Order.CalleesFirst.push_back(F);
        if (Group.hasCycle())
          Order.Recursive.insert(F);
      }
  return Order;
}

} // namespace

void inlineCalls(Module &M, Target &Cpu, StringRef Tidy) {
  bool OnlyForced = Tidy.empty();
  CallOrder Order = callOrderOf(M);
  DenseMap<Function *, unsigned> InlinableSizes;
  for (Function *F : Order.CalleesFirst) {
    if (isShield(*F))
      continue;
    SmallVector<CallInst *> Calls;
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallInst>(&I);
          Call && InlinableSizes.contains(Call->getCalledFunction()))
        Calls.push_back(Call);

    unsigned Size = F->getInstructionCount();
    for (CallInst *Call : Calls) {
      unsigned Added = InlinableSizes[Call->getCalledFunction()];
      if (Added > SmallSize && Size + Added > SizeBudget)
        continue;
      InlineFunctionInfo Info;
      if (InlineFunction(*Call, Info, false, nullptr, !OnlyForced).isSuccess())
        Size += Added;
    }
    if (!OnlyForced)
      Cpu.runPasses(*F, Tidy);
    if (!Order.Recursive.contains(F) && isInlineViable(*F).isSuccess() &&
        (!OnlyForced || F->hasFnAttribute(Attribute::AlwaysInline)))
      InlinableSizes[F] = F->getInstructionCount();
  }
}

} // namespace waste
