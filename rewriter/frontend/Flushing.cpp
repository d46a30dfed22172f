#include "rewriter/frontend/Flushing.h"

#include "rewriter/frontend/Editing.h"
#include "rewriter/ir/Denormals.h"
#include "rewriter/source/Annotations.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace waste {
namespace {

/// Its helpers also serve functions that flush, so an exempt function needs copies of its own.
void inlineHelpers(Function &Subject) {
  SmallVector<CallBase *> Pending;
  for (Instruction &Next : instructions(Subject))
    if (auto *Call = dyn_cast<CallBase>(&Next))
      Pending.push_back(Call);
  while (!Pending.empty()) {
    CallBase *Call = Pending.pop_back_val();
    const Function *Callee = Call->getCalledFunction();
    InlineFunctionInfo Info;
    if (Callee && Callee->hasFnAttribute(Attribute::AlwaysInline) && !Callee->getSubprogram() &&
        InlineFunction(*Call, Info).isSuccess())
      append_range(Pending, Info.InlinedCallSites);
  }
}

} // namespace

void markExemptFromFlushing(Module &Code) {
  const GlobalVariable *Annotations = Code.getNamedGlobal("llvm.global.annotations");
  if (!Annotations)
    return;
  for (const Value *Each : Annotations->getInitializer()->operand_values()) {
    const auto *Entry = cast<Constant>(Each);
    StringRef Text;
    if (auto *Subject = dyn_cast<Function>(Entry->getOperand(0));
        Subject && getConstantStringInfo(Entry->getOperand(1), Text) &&
        Text == annotation::KeepsDenormals)
      setFlushes(*Subject, false);
  }
}

void markFlushing(Module &Code) {
  for (Function &Subject : Code) {
    if (Subject.isDeclaration())
      continue;
    if (flushes(Subject).has_value())
      inlineHelpers(Subject);
    else
      setFlushes(Subject, true);
    // A link would keep one file's copy of an inline function for all.
    if (Subject.hasLinkOnceLinkage() && !Subject.hasAddressTaken())
      makeInternal(Subject);
  }
}

} // namespace waste
