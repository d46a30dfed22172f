#include "rewriter/lower/FloatAtomics.h"

#include "rewriter/ir/RuntimeCalls.h"
#include "rewriter/lower/Steps.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/LowerAtomic.h"

using namespace llvm;

namespace waste {
namespace {

bool addsFloats(const AtomicRMWInst &Update) {
  return Update.getType()->isFloatTy() && (Update.getOperation() == AtomicRMWInst::FAdd ||
                                           Update.getOperation() == AtomicRMWInst::FSub);
}

/// Whether both are below 2^-95, and not both zero. Beside a larger number a denormal is lost in
/// the rounding, and no sum with one is a denormal.
Value *areTiny(IRBuilderBase &B, Value *X, Value *Y) {
  Value *Either =
      B.CreateOr(B.CreateBitCast(X, B.getInt32Ty()), B.CreateBitCast(Y, B.getInt32Ty()));
  return B.CreateICmpULT(B.CreateSub(B.CreateShl(Either, 1), B.getInt32(1)),
                         B.getInt32(0x1fffffff));
}

BasicBlock *nextBlock(IRBuilderBase &B) {
  BasicBlock *Current = B.GetInsertBlock();
  return BasicBlock::Create(B.getContext(), "", Current->getParent(), Current->getNextNode());
}

void expand(AtomicRMWInst &Update) {
  IRBuilder<> B(&Update);
  BasicBlock *Before = Update.getParent(), *After = Before->splitBasicBlock(&Update);
  Before->getTerminator()->eraseFromParent();
  B.SetInsertPoint(Before);
  Value *Real = Update.getPointerOperand();
  LoadInst *First = B.CreateAlignedLoad(B.getInt32Ty(), Real, Update.getAlign());
  First->setAtomic(AtomicOrdering::Monotonic);
  BasicBlock *Attempt = nextBlock(B);
  B.CreateBr(Attempt);

  B.SetInsertPoint(Attempt);
  PHINode *Seen = B.CreatePHI(B.getInt32Ty(), 2);
  Value *Old = B.CreateBitCast(Seen, B.getFloatTy());
  Value *Sum = emitUpdatedValue(B, Update, Real, Old, Update.getValOperand());
  Value *Outcome = B.CreateAtomicCmpXchg(
      Real, Seen, B.CreateBitCast(Sum, B.getInt32Ty()), Update.getAlign(), Update.getOrdering(),
      AtomicCmpXchgInst::getStrongestFailureOrdering(Update.getOrdering()));
  Seen->addIncoming(First, Before);
  Seen->addIncoming(B.CreateExtractValue(Outcome, 0), B.GetInsertBlock());
  B.CreateCondBr(B.CreateExtractValue(Outcome, 1), After, Attempt);
  Update.replaceAllUsesWith(Old);
  Update.eraseFromParent();
}

} // namespace

Value *emitUpdatedValue(IRBuilderBase &B, const AtomicRMWInst &Update, Value *Real, Value *Old,
                        Value *Operand) {
  Value *Plain = buildAtomicRMWValue(Update.getOperation(), B, Old, Operand);
  if (!addsFloats(Update))
    return Plain;
  BasicBlock *Before = B.GetInsertBlock(), *After = nextBlock(B), *Tiny = nextBlock(B);
  B.CreateCondBr(areTiny(B, Old, Operand), Tiny, After,
                 MDBuilder(B.getContext()).createUnlikelyBranchWeights());

  B.SetInsertPoint(Tiny);
  Value *IsGlobal =
      B.CreateIsNull(WASTE_CALL(B, __wasteAddressSpace, B.CreatePtrToInt(Real, B.getInt64Ty())));
  Value *Flushed = emitFlush(
      B, buildAtomicRMWValue(Update.getOperation(), B, emitFlush(B, Old), emitFlush(B, Operand)));
  Value *Chosen = B.CreateSelect(IsGlobal, Flushed, Plain);
  B.CreateBr(After);

  B.SetInsertPoint(After);
  PHINode *Result = B.CreatePHI(B.getFloatTy(), 2);
  Result->addIncoming(Plain, Before);
  Result->addIncoming(Chosen, Tiny);
  return Result;
}

void expandFloatAtomics(Function &F) {
  SmallVector<AtomicRMWInst *> Updates;
  for (Instruction &I : instructions(F))
    if (auto *Update = dyn_cast<AtomicRMWInst>(&I); Update && addsFloats(*Update))
      Updates.push_back(Update);
  for (AtomicRMWInst *Update : Updates)
    expand(*Update);
}

} // namespace waste
