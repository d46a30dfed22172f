#include "rewriter/frontend/DemoteDoubles.h"

#include "rewriter/frontend/Editing.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace waste {
namespace {

bool isDouble(const Value *Subject) { return Subject->getType()->isDoubleTy(); }

/// Moving a double, or widening a float as printf needs, computes nothing.
bool computesWithDoubles(const Instruction &Operation, const Declarations &Declared) {
  if (!isDouble(&Operation) && none_of(Operation.operand_values(), isDouble))
    return false;
  if (const auto *Call = dyn_cast<CallInst>(&Operation)) {
    const Function *Callee = Call->getCalledFunction();
    return Callee && !Callee->isVarArg() &&
           (Callee->isIntrinsic() || Declared.traitsOf(*Callee).IsInSystemHeader);
  }
  return isa<BinaryOperator, FCmpInst, SIToFPInst, UIToFPInst, FPToSIInst, FPToUIInst>(Operation);
}

Value *roundedToFloat(IRBuilder<> &Builder, Value *Precise) {
  return Builder.CreateFPExt(Builder.CreateFPTrunc(Precise, Builder.getFloatTy()),
                             Builder.getDoubleTy());
}

void demote(Instruction &Operation) {
  IRBuilder<> Builder(&Operation);
  for (Use &Operand : Operation.operands())
    if (isDouble(Operand))
      Operand.set(roundedToFloat(Builder, Operand));
  if (!isDouble(&Operation))
    return;
  Operation.replaceAllUsesWith(roundedToFloat(Builder, Builder.Insert(Operation.clone())));
  Operation.eraseFromParent();
}

} // namespace

void demoteDoubles(Function &Subject, const Declarations &Declared, Diagnostics &Diags) {
  // The math library uses doubles to get its floats right.
  if (Declared.traitsOf(Subject).IsInSystemHeader)
    return;
  SmallVector<Instruction *> Operations;
  for (Instruction &Next : instructions(Subject))
    if (computesWithDoubles(Next, Declared))
      Operations.push_back(&Next);
  if (Operations.empty())
    return;
  Diags.warn("double-demotion",
             messageAt(*Operations.front(), "double is not supported before sm_13, and is demoted "
                                            "to float in " +
                                                quotedName(Subject)));
  for (Instruction *Operation : Operations)
    demote(*Operation);
}

} // namespace waste
