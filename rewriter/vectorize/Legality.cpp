#include "rewriter/vectorize/Legality.h"

#include "rewriter/ir/Primitives.h"
#include "rewriter/ir/SourcePlace.h"
#include "rewriter/lower/Access.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace waste {
namespace {

/// Everything in L that is computed from Source.
SmallSetVector<Instruction *, 16> dependents(Instruction &Source, const Loop &L) {
  SmallSetVector<Instruction *, 16> Found;
  Found.insert(&Source);
  for (size_t Next = 0; Next < Found.size(); ++Next)
    for (User *U : Found[Next]->users())
      if (L.contains(cast<Instruction>(U)))
        Found.insert(cast<Instruction>(U));
  return Found;
}

bool readsOthersWrites(const Instruction &I) {
  return !I.use_empty() && (I.isVolatile() || I.isAtomic());
}

/// Whether I may give the same answer until another thread acts. Taking a ticket does not, and
/// neither does a compare-and-swap that retries with a fresh value or probes another slot.
bool polls(Instruction &I, const Loop &L) {
  if (auto *Call = dyn_cast<CallInst>(&I)) {
    Function *Callee = Call->getCalledFunction();
    return Callee && !Callee->isDeclaration() &&
           any_of(reachableFunctions(Callee),
                  [](Function *F) { return any_of(instructions(F), readsOthersWrites); });
  }
  if (!readsOthersWrites(I))
    return false;
  if (auto *Exchange = dyn_cast<AtomicCmpXchgInst>(&I);
      Exchange && !L.isLoopInvariant(Exchange->getCompareOperand()))
    return false;
  if (auto *Update = dyn_cast<AtomicRMWInst>(&I);
      Update && is_contained({AtomicRMWInst::Add, AtomicRMWInst::Sub}, Update->getOperation()) &&
      !match(Update->getValOperand(), m_Zero()))
    return false;
  return none_of(dependents(I, L), [&](Instruction *User) {
    auto *Exchange = dyn_cast<AtomicCmpXchgInst>(User);
    return Exchange && Exchange != &I && Exchange->getCompareOperand() == &I;
  });
}

bool staysInPlace(Instruction &I, const Loop &L) {
  std::optional<Access> Read = Access::of(I);
  return !Read || L.isLoopInvariant(Read->Address);
}

/// The polls of L on which a branch depends, each with those branches.
SmallVector<std::pair<Instruction *, BasicBlock *>> pollingBranches(const Loop &L) {
  SmallVector<std::pair<Instruction *, BasicBlock *>> Found;
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block)
      if (polls(I, L) && (isa<LoadInst>(I) || staysInPlace(I, L)))
        for (Instruction *User : dependents(I, L))
          if (User->isTerminator())
            Found.emplace_back(&I, User->getParent());
  return Found;
}

/// A poll that can keep some lanes in its loop while the ones that could end the wait stand still.
Instruction *findWait(const LoopInfo &Loops, function_ref<bool(const Loop &)> SplitsWarp) {
  for (const Loop *L : Loops.getLoopsInPreorder())
    for (auto [Poll, Block] : pollingBranches(*L))
      if (L->isLoopExiting(Block) && staysInPlace(*Poll, *L) && SplitsWarp(*L))
        return Poll;
  return nullptr;
}

/// Whether the lanes that leave L come to a warp function before they write anything. They then
/// wait as a group, as a look-back at earlier blocks does, and so not for each other.
bool endsInMeeting(const Loop &L) {
  auto IsMeeting = [](const Instruction &I) {
    std::optional<Primitive> Kind = primitiveCalledBy(I);
    return Kind == Primitive::Ballot || Kind == Primitive::Shuffle;
  };
  auto Signals = [](const Instruction &I) {
    return !isa<LoadInst, FenceInst>(I) && (I.isVolatile() || I.isAtomic());
  };
  BasicBlock *Exit = L.getUniqueExitBlock();
  if (!Exit || any_of(L.blocks(), [&](BasicBlock *Block) { return any_of(*Block, Signals); }))
    return false;
  auto First = find_if(
      *Exit, [&](Instruction &I) { return IsMeeting(I) || isa<StoreInst>(I) || Signals(I); });
  return First != Exit->end() && IsMeeting(*First);
}

constexpr StringLiteral WaitsForLanes =
    "a loop waits on an atomic or volatile read while other lanes of its warp stand still";

std::optional<SourceMessage> findObstacleInCallee(Function &Callee) {
  for (Instruction &I : instructions(Callee))
    if (std::optional<Primitive> Kind = primitiveCalledBy(I);
        Kind && (isBarrier(*Kind) || isWarpFunction(*Kind)))
      return messageAt(I, "a barrier or warp function is in a function that is recursive or too "
                          "large to inline");
  if (Instruction *Poll = findWait(LoopInfo(DominatorTree(Callee)), [](auto &) { return true; }))
    return messageAt(*Poll, WaitsForLanes);
  return std::nullopt;
}

/// Whether lanes at X and lanes at Y, another call, could be waiting for each other.
bool mayMeet(const CallInst &X, const CallInst &Y) {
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
const CallInst *findMeetingAcrossArms(Function &Body, const LoopInfo &Loops,
                                      const Linearization &Flow) {
  SmallVector<const CallInst *> Meetings;
  for (Instruction &I : instructions(Body))
    if (std::optional<Primitive> Kind = primitiveCalledBy(I);
        Kind && Kind != Primitive::ActiveMask && (isBarrier(*Kind) || isWarpFunction(*Kind)))
      Meetings.push_back(cast<CallInst>(&I));

  std::vector<BitVector> Reach = Flow.reach(Loops);
  for (const CallInst *Here : Meetings) {
    BitVector OtherArms(Reach.size());
    for (unsigned Position : Flow.waitingDuring(Here->getParent()).set_bits())
      OtherArms |= Reach[Position];
    OtherArms.reset(Reach[Flow.positionOf(Here->getParent())]);
    if (OtherArms.any() && any_of(Meetings, [&](const CallInst *There) {
          return OtherArms[Flow.positionOf(There->getParent())] && mayMeet(*Here, *There);
        }))
      return Here;
  }
  return nullptr;
}

bool observesWarps(const Instruction &I) {
  std::optional<Primitive> Kind = primitiveCalledBy(I);
  if (Kind == Primitive::Register)
    return primitiveIndex(I) == LaneId;
  if (Kind == Primitive::NamedBarrier || Kind == Primitive::NamedArrive)
    return true;
  return Kind ? isWarpFunction(*Kind) : I.isVolatile();
}

} // namespace

void yieldInPollingLoops(const LoopInfo &Loops) {
  for (const Loop *L : Loops.getLoopsInPreorder())
    if (!pollingBranches(*L).empty()) {
      IRBuilder<> B(L->getLoopLatch()->getTerminator());
      createPrimitive(B, Primitive::Yield);
    }
}

std::optional<SourceMessage> findObstacle(const KernelCopy &Kernel, Function &Body,
                                          const LoopInfo &Loops, const Linearization &Flow,
                                          const Shapes &Values) {
  for (Instruction &I : instructions(Body))
    if (auto *Local = dyn_cast<AllocaInst>(&I); Local && !Local->isStaticAlloca())
      return messageAt(I, "it allocates stack memory at run time");
  for (Function *Callee : Kernel.callees())
    if (std::optional<SourceMessage> Obstacle = findObstacleInCallee(*Callee))
      return Obstacle;

  auto SplitsWarp = [&](const Loop &L) {
    if (endsInMeeting(L)) {
      BitVector InOtherArms = Flow.waitingDuring(L.getHeader());
      return InOtherArms.reset(Flow.reach(Loops)[Flow.positionOf(L.getHeader())]).any();
    }
    return any_of(Flow.waitingDuring(L.getHeader()).set_bits(),
                  [&](unsigned Position) {
                    BasicBlock *Waiting = Flow.order()[Position];
                    return !isa<ReturnInst>(Waiting->front());
                  }) ||
           any_of(L.blocks(), [&](BasicBlock *Block) {
             return L.isLoopExiting(Block) && Values.hasDivergentBranch(*Block);
           });
  };
  if (Instruction *Poll = findWait(Loops, SplitsWarp))
    return messageAt(*Poll, WaitsForLanes);
  if (const CallInst *Meeting = findMeetingAcrossArms(Body, Loops, Flow))
    return messageAt(*Meeting, "lanes may meet at barriers or warp functions in different arms of "
                               "a branch");
  return std::nullopt;
}

uint32_t flagsOf(const KernelCopy &Kernel, Function &Body) {
  uint32_t Flags = 0;
  for (Instruction &I : instructions(Body)) {
    std::optional<Primitive> Kind = primitiveCalledBy(I);
    if (Kind && isBarrier(*Kind))
      Flags |= abi::HasBarriers;
    if (Kind == Primitive::Yield || Kind == Primitive::NamedBarrier)
      Flags |= abi::HasWaits;
  }
  auto Observes = [](Function *F) { return any_of(instructions(F), observesWarps); };
  if (Observes(&Body) || any_of(Kernel.callees(), Observes))
    Flags |= abi::ObservesWarps;
  return Flags;
}

} // namespace waste
