#include "rewriter/vectorize/Parting.h"

#include "rewriter/ir/Primitives.h"
#include "rewriter/lower/Access.h"
#include "rewriter/vectorize/Callees.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace waste {
namespace {

enum class Effect : uint8_t { None, Acts, NeedsWholeWarp };

Effect effectOf(Instruction &I) {
  if (std::optional<Access> Found = Access::of(I))
    return Found->Kind == abi::AccessKind::Read || isa_and_nonnull<AllocaInst>(Found->Object)
               ? Effect::None
               : Effect::Acts;
  std::optional<Primitive> Kind = primitiveCalledBy(I);
  if (Kind && isWarpFunction(*Kind) && Kind != Primitive::ActiveMask)
    return match(I.getOperand(0), m_AllOnes()) ? Effect::NeedsWholeWarp : Effect::Acts;
  if (std::optional<abi::AsyncForm> Form = asyncFormOf(I))
    return testsMbarrier(I) || Form->Op == abi::AsyncOp::Commit ||
                   Form->Op == abi::AsyncOp::WaitForGroups || Form->isOnlyObserved()
               ? Effect::None
               : Effect::Acts;
  if (Kind)
    return isBarrier(*Kind) ? Effect::NeedsWholeWarp : Effect::None;
  // What the caller does next is not known here.
  if (isa<ReturnInst>(I) && (traitsOf(*I.getFunction()) & HasWarpForm))
    return Effect::Acts;
  return isa<CallInst>(I) && !isa<IntrinsicInst>(I) && I.mayWriteToMemory() ? Effect::Acts
                                                                            : Effect::None;
}

Effect firstEffectIn(BasicBlock &Block) {
  for (Instruction &I : Block)
    if (Effect Found = effectOf(I); Found != Effect::None)
      return Found;
  return Effect::None;
}

/// Whether lanes at X and lanes at Y, another call, could be waiting for each other.
bool mayMeet(const CallInst &X, const CallInst &Y) {
  if (!primitiveCalledBy(X) || !primitiveCalledBy(Y))
    return true;
  if (X.getCalledFunction() != Y.getCalledFunction())
    return false;
  if (isBarrier(*primitiveCalledBy(X)))
    return true;
  Value *First = X.getOperand(0), *Second = Y.getOperand(0);
  auto IsActiveMask = [](Value *Mask) { return primitiveCalledBy(*Mask) == Primitive::ActiveMask; };
  return !IsActiveMask(First) && !IsActiveMask(Second) &&
         !(isa<Constant>(First) && isa<Constant>(Second) && First != Second);
}

/// Lanes may meet from the two arms of a branch, but vector code runs one arm after the other.
bool meetsAcrossArms(const LoopInfo &Loops, const Linearization &Flow) {
  SmallVector<const CallInst *> Meetings;
  for (Instruction &I : instructions(Flow.order().front()->getParent()))
    if ((traitsOf(I) & MayMeet) && primitiveCalledBy(I) != Primitive::ActiveMask)
      Meetings.push_back(cast<CallInst>(&I));

  if (Meetings.empty())
    return false;
  std::vector<BitVector> Reach = Flow.reach(Loops);
  for (const CallInst *Here : Meetings) {
    BitVector OtherArms(Reach.size());
    for (unsigned Position : Flow.waitingDuring(Here->getParent()).set_bits())
      OtherArms |= Reach[Position];
    OtherArms.reset(Reach[Flow.positionOf(Here->getParent())]);
    if (OtherArms.any() && any_of(Meetings, [&](const CallInst *There) {
          return OtherArms[Flow.positionOf(There->getParent())] && mayMeet(*Here, *There);
        }))
      return true;
  }
  return false;
}

/// Parked lanes must not be held up while others wait, in a loop or at a barrier for warps that do.
bool waitsBesideParkedLanes(const Linearization &Flow) {
  BitVector Parked(Flow.order().size());
  for (BasicBlock *Block : Flow.order())
    for (Instruction &I : *Block)
      if (traitsOf(I) & (MayWait | MayPassBarrier))
        Parked |= Flow.waitingDuring(Block);
  return Parked.anyCommon(NextEffects(Flow).Act);
}

} // namespace

NextEffects::NextEffects(const Linearization &Flow)
    : Act(Flow.order().size()), ActOrMeet(Flow.order().size()) {
  SmallVector<BasicBlock *> Quiet;
  for (auto [Position, Block] : enumerate(Flow.order())) {
    Effect First = firstEffectIn(*Block);
    Act[Position] = First == Effect::Acts;
    ActOrMeet[Position] = First != Effect::None;
    if (First == Effect::None)
      Quiet.push_back(Block);
  }
  for (size_t Known = 0; Known != Act.count() + ActOrMeet.count();) {
    Known = Act.count() + ActOrMeet.count();
    for (BasicBlock *Block : reverse(Quiet))
      for (BasicBlock *Next : successors(Block))
        for (BitVector *Set : {&Act, &ActOrMeet})
          if (Set->test(Flow.positionOf(Next)))
            Set->set(Flow.positionOf(Block));
  }
}

bool mayPartLanes(const LoopInfo &Loops, const Linearization &Flow, bool KernelWaits) {
  return (KernelWaits && waitsBesideParkedLanes(Flow)) || meetsAcrossArms(Loops, Flow);
}

SmallVector<BasicBlock *> cutWhereLanesDrop(Function &Body, LoopInfo &Loops, bool PartsLanes) {
  SmallVector<Instruction *> PartingPoints;
  for (Instruction &I : instructions(Body))
    if (const unsigned Traits = traitsOf(I); (PartsLanes && (Traits & (MayMeet | MayWait))) ||
                                             ((Traits & HasWarpForm) && (Traits & MayExit)))
      PartingPoints.push_back(&I);
  SmallVector<BasicBlock *> Ended;
  for (Instruction *Call : PartingPoints) {
    Ended.push_back(Call->getParent());
    SplitBlock(Call->getParent(), Call->getNextNode(), static_cast<DominatorTree *>(nullptr),
               &Loops);
  }
  return Ended;
}

} // namespace waste
