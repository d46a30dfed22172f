// A locked instruction takes some 20 cycles, and its cache line from every other core. But most
// marks of visited nodes, tries for a lock and updates of a maximum change nothing, and a relaxed
// operation that changes nothing is a load:
//
//   old = cas(p, 0, 1);     =>     old = *p;  if (old == 0) old = cas(p, 0, 1);
#include "rewriter/lower/Steps.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/LowerAtomic.h"

using namespace llvm;

namespace waste {
namespace {

bool oftenChangesNothing(const Instruction &I) {
  if (const auto *Exchange = dyn_cast<AtomicCmpXchgInst>(&I))
    return Exchange->getMergedOrdering() == AtomicOrdering::Monotonic &&
           Exchange->getCompareOperand()->getType()->getScalarSizeInBits() <= 64;
  const auto *Update = dyn_cast<AtomicRMWInst>(&I);
  return Update && Update->getOrdering() == AtomicOrdering::Monotonic &&
         is_contained({AtomicRMWInst::And, AtomicRMWInst::Or, AtomicRMWInst::Min,
                       AtomicRMWInst::Max, AtomicRMWInst::UMin, AtomicRMWInst::UMax},
                      Update->getOperation());
}

void lookFirst(Instruction &Atomic) {
  IRBuilder<> B(&Atomic);
  Value *Operand = Atomic.getOperand(1);
  Type *Word = Operand->getType();
  LoadInst *Seen = B.CreateAlignedLoad(Word, Atomic.getOperand(0),
                                       Align(Atomic.getDataLayout().getTypeStoreSize(Word)));
  Seen->setAtomic(AtomicOrdering::Monotonic);
  Value *Spared = Seen, *Changes = nullptr;
  if (auto *Update = dyn_cast<AtomicRMWInst>(&Atomic)) {
    Changes = B.CreateICmpNE(buildAtomicRMWValue(Update->getOperation(), B, Seen, Operand), Seen);
  } else {
    Changes = B.CreateICmpEQ(Seen, Operand);
    Spared = B.CreateInsertValue(Constant::getNullValue(Atomic.getType()), Seen, 0);
  }
  // An operand may be a variable that was never set.
  Instruction *Locked = SplitBlockAndInsertIfThen(B.CreateFreeze(Changes), &Atomic, false);
  B.SetInsertPoint(&Atomic);
  PHINode *Result = B.CreatePHI(Atomic.getType(), 2);
  Atomic.replaceAllUsesWith(Result);
  Atomic.moveBefore(*Locked->getParent(), Locked->getIterator());
  Result->addIncoming(Spared, Seen->getParent());
  Result->addIncoming(&Atomic, Locked->getParent());
}

} // namespace

void spareLocks(Function &F) {
  for (Instruction *I :
       to_vector(make_pointer_range(make_filter_range(instructions(F), oftenChangesNothing))))
    lookFirst(*I);
}

} // namespace waste
