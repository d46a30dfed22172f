// These are the forms of headers/waste/float_intrinsics.h, in IR. As in nvcc, an operation on
// constants is exact, and so is a reciprocal.
#include "rewriter/frontend/FastMath.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace waste {
namespace {

SmallVector<Instruction *> singlePrecisionOperations(Function &Subject) {
  SmallVector<Instruction *> Found;
  // Only the device library has no lines, and it means what it says.
  if (Subject.getSubprogram())
    for (Instruction &Next : instructions(Subject))
      if (Next.getType()->isFloatTy() && !all_of(Next.operand_values(), IsaPred<Constant>))
        Found.push_back(&Next);
  return Found;
}

bool isPower(const Instruction &Operation) {
  const auto *Call = dyn_cast<CallInst>(&Operation);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee && Callee->isDeclaration() && Call->arg_size() == 2 &&
         (Callee->getIntrinsicID() == Intrinsic::pow || Callee->getName() == "powf");
}

} // namespace

void useQuickPowers(Function &Subject) {
  for (Instruction *Power : singlePrecisionOperations(Subject)) {
    if (!isPower(*Power))
      continue;
    IRBuilder<> B(Power);
    Value *Logarithm = B.CreateUnaryIntrinsic(Intrinsic::log2, Power->getOperand(0));
    Power->replaceAllUsesWith(
        B.CreateUnaryIntrinsic(Intrinsic::exp2, B.CreateFMul(Power->getOperand(1), Logarithm)));
    Power->eraseFromParent();
  }
}

void useQuickDivisions(Function &Subject) {
  for (Instruction *Division : singlePrecisionOperations(Subject)) {
    Value *Divisor = nullptr;
    if (!match(Division, m_FDiv(m_Unless(m_FPOne()), m_Value(Divisor))))
      continue;
    IRBuilder<> B(Division);
    Value *IsHuge = B.CreateFCmpOGT(B.CreateUnaryIntrinsic(Intrinsic::fabs, Divisor),
                                    ConstantFP::get(B.getFloatTy(), 0x1p126));
    Value *Endless = B.CreateCopySign(ConstantFP::getInfinity(B.getFloatTy()), Divisor);
    Division->setOperand(1, B.CreateSelect(IsHuge, Endless, Divisor));
  }
}

} // namespace waste
