// Where an access is known to reach one object, its check is a comparison of the offset with the
// object's size. This step builds that offset, as a chain of integers beside the chain of pointers.
#include "rewriter/lower/Offsets.h"

#include "rewriter/lower/Access.h"
#include "rewriter/lower/Steps.h"

#include "llvm/Analysis/Utils/Local.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace waste {
namespace {

/// The one object that Pointer derives from by steps that OffsetBuilder can follow.
Value *soleObjectOf(Value *Pointer) {
  Value *Object = nullptr;
  SmallVector<Value *> Work{Pointer};
  SmallPtrSet<Value *, 8> Seen;
  while (!Work.empty()) {
    Value *V = Work.pop_back_val();
    if (!Seen.insert(V).second)
      continue;
    if (auto *Step = dyn_cast<GetElementPtrInst>(V))
      Work.push_back(Step->getPointerOperand());
    else if (auto *Phi = dyn_cast<PHINode>(V))
      append_range(Work, Phi->incoming_values());
    else if (auto *Choice = dyn_cast<SelectInst>(V))
      Work.append({Choice->getTrueValue(), Choice->getFalseValue()});
    else if (Object || !isKnownObject(*V))
      return nullptr;
    else
      Object = V;
  }
  return Object;
}

class OffsetBuilder {
public:
  Value *offsetOf(Value *Pointer) {
    Type *Offset = Type::getInt64Ty(Pointer->getContext());
    if (isKnownObject(*Pointer))
      return ConstantInt::get(Offset, 0);
    if (Value *Known = Offsets.lookup(Pointer))
      return Known;

    IRBuilder<> B(cast<Instruction>(Pointer));
    if (auto *Phi = dyn_cast<PHINode>(Pointer)) {
      PHINode *Merged = B.CreatePHI(Offset, Phi->getNumIncomingValues());
      Offsets[Pointer] = Merged;
      for (Use &Incoming : Phi->incoming_values())
        Merged->addIncoming(offsetOf(Incoming), Phi->getIncomingBlock(Incoming));
      return Merged;
    }
    Value *Result = nullptr;
    if (auto *Choice = dyn_cast<SelectInst>(Pointer)) {
      Value *IfTrue = offsetOf(Choice->getTrueValue());
      Result = B.CreateSelect(Choice->getCondition(), IfTrue, offsetOf(Choice->getFalseValue()));
    } else {
      auto *Step = cast<GetElementPtrInst>(Pointer);
      Value *Base = offsetOf(Step->getPointerOperand());
      Result = B.CreateAdd(emitGEPOffset(&B, Step->getDataLayout(), Step, true), Base);
    }
    return Offsets[Pointer] = Result;
  }

private:
  DenseMap<Value *, Value *> Offsets;
};

} // namespace

void exposeOffsets(Function &F) {
  OffsetBuilder Builder;
  for (Instruction &I : instructions(F)) {
    Use *Pointer = accessedPointer(I);
    Value *Object = Pointer ? soleObjectOf(*Pointer) : nullptr;
    if (!Object || Object == *Pointer)
      continue;
    Value *Offset = Builder.offsetOf(*Pointer);
    // One that is made in a loop and used after it would pass through a phi, and hide its object.
    Instruction *Place = isa<Constant>(Offset) && isa<AllocaInst>(Object)
                             ? cast<AllocaInst>(Object)->getNextNode()
                             : &I;
    Pointer->set(
        GetElementPtrInst::Create(Type::getInt8Ty(F.getContext()), Object, Offset, "", Place));
  }
}

void exposeOffsetsBehindPhis(Function &F) {
  OffsetBuilder Builder;
  for (Instruction &I : instructions(F))
    if (Use *Pointer = accessedPointer(I); Pointer && isa<PHINode>(Pointer->get()))
      if (Value *Object = soleObjectOf(*Pointer))
        Pointer->set(GetElementPtrInst::Create(Type::getInt8Ty(F.getContext()), Object,
                                               Builder.offsetOf(*Pointer), "", &I));
}

} // namespace waste
