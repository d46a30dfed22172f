// Makes a kernel raise the events that the checks observe (abi::Event).
//
// This comes before any pass that moves or merges memory accesses, and an event is a call that may
// touch all memory. So the checks see each access where it was written. What the checks need to
// know of the program's text is worked out here, and goes in the event's site.
#include "rewriter/ir/Primitives.h"
#include "rewriter/ir/Promises.h"
#include "rewriter/ir/SourcePlace.h"
#include "rewriter/ir/SpareThreads.h"
#include "rewriter/lower/Access.h"
#include "rewriter/lower/Contention.h"
#include "rewriter/lower/Program.h"
#include "rewriter/lower/Steps.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace waste {
namespace {

/// Whether Source's value, through instructions that Passes accepts, gets to a use that Ends does.
bool reaches(Instruction &Source, function_ref<bool(const Instruction &)> Passes,
             function_ref<bool(const Use &)> Ends) {
  SmallSetVector<Instruction *, 16> Found;
  Found.insert(&Source);
  for (size_t Next = 0; Next < Found.size(); ++Next)
    for (Use &U : Found[Next]->uses()) {
      if (Ends(U))
        return true;
      if (auto *User = cast<Instruction>(U.getUser()); Passes(*User))
        Found.insert(User);
    }
  return false;
}

bool movesBits(const Instruction &I) {
  return isa<CastInst, PHINode, InsertValueInst, ExtractValueInst, InsertElementInst,
             ExtractElementInst, ShuffleVectorInst>(I) ||
         I.isShift() || I.isBitwiseLogicOp();
}

bool decidesBranch(Instruction &Read) {
  return reaches(
      Read, [](const Instruction &I) { return !isa<LoadInst>(I); },
      [](const Use &U) { return isa<BranchInst, SwitchInst>(U.getUser()); });
}

/// The read before a compare-and-swap loop is only a guess, which the loop confirms.
bool isFirstGuess(Instruction &Read) {
  return reaches(Read, movesBits, [](const Use &U) {
    return isa<AtomicCmpXchgInst>(U.getUser()) && U.getOperandNo() == 1;
  });
}

bool isReadOnlyOrPrivate(const Value *Pointer) {
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(Pointer, Objects, nullptr, 0);
  return all_of(Objects, [](const Value *Object) {
    const auto *Variable = dyn_cast<GlobalVariable>(Object);
    return Variable ? Variable->isConstant() : isKnownObject(*Object);
  });
}

/// Unlike Loop::contains, this holds for the way from a loop's body to a `return`.
bool isWrittenIn(const Loop &L, const Instruction &I) {
  Loop::LocRange Text = L.getLocRange();
  if (!Text)
    return false;
  const DILocation *Place = I.getDebugLoc();
  while (Place && Place->getInlinedAt() != Text.getStart()->getInlinedAt())
    Place = Place->getInlinedAt();
  auto Position = [](const DILocation *At) { return std::pair(At->getLine(), At->getColumn()); };
  return Place && Position(Text.getStart()) <= Position(Place) &&
         Position(Place) <= Position(Text.getEnd());
}

class EventRaiser {
public:
  EventRaiser(Program &Whole, Function &F)
      : Whole(Whole), F(F), B(F.getContext()), Dominators(F), Loops(Dominators), Rivals(Whole, F) {}

  void run() {
    SmallVector<std::pair<Instruction *, uint64_t>> Instructions;
    DenseMap<const BasicBlock *, uint64_t> ReachedAtEnd;
    // Reverse post-order sees a block's predecessors first, except along back edges.
    ReversePostOrderTraversal Blocks(&F);
    for (BasicBlock *Block : Blocks)
      for (Instruction &I : *Block)
        if (isBlockBarrier(I) && kernelInfo(F) && Barriers.size() < MaxBarriers)
          Barriers.push_back(&I);
    size_t Passed = 0;
    for (BasicBlock *Block : Blocks) {
      uint64_t Reached = 0;
      for (BasicBlock *Before : predecessors(Block))
        Reached |= ReachedAtEnd.lookup(Before) | barriersLeftBy(Before, Block);
      for (Instruction &I : *Block) {
        Instructions.emplace_back(&I, Reached);
        if (Passed < Barriers.size() && Barriers[Passed] == &I)
          Reached |= uint64_t{1} << Passed++;
      }
      ReachedAtEnd[Block] = Reached;
    }
    for (auto [I, Reached] : Instructions) {
      Current = I;
      CurrentReached = Reached;
      visit(*I);
    }
  }

private:
  /// A set of them is one 64-bit word.
  static constexpr size_t MaxBarriers = 64;

  static bool isBlockBarrier(const Instruction &I) {
    std::optional<Primitive> Kind = primitiveCalledBy(I);
    return Kind == Primitive::Barrier || Kind == Primitive::BarrierCount;
  }

  /// The barriers of the loops that an edge leaves.
  uint64_t barriersLeftBy(const BasicBlock *From, const BasicBlock *To) const {
    uint64_t Left = 0;
    for (auto [Index, Barrier] : enumerate(Barriers))
      if (const Loop *L = Loops.getLoopFor(Barrier->getParent());
          L && L->contains(From) && !L->contains(To))
        Left |= uint64_t{1} << Index;
    return Left;
  }

  /// A barrier that every way to the current instruction has just passed cannot have been missed.
  /// Nor is one missed by a thread that is returning from inside its loop.
  uint64_t followedBarriers() const {
    uint64_t Follows = CurrentReached;
    for (auto [Index, Barrier] : enumerate(Barriers)) {
      const Loop *L = Loops.getLoopFor(Barrier->getParent());
      bool Passed = Dominators.dominates(Barrier, Current) && (!L || L->contains(Current));
      while (L && !L->contains(Current) && !isWrittenIn(*L, *Current))
        L = L->getParentLoop();
      if (Passed || (L && !L->contains(Current)))
        Follows &= ~(uint64_t{1} << Index);
    }
    return Follows;
  }

  struct Description {
    abi::Event Kind;
    unsigned Traits = 0;
    uint32_t Size = 0;
    abi::Strength Order = abi::Strength::Plain;
    Align Alignment{};
  };

  enum class When : uint8_t { Before, After };

  void raise(When Moment, Description What, Value *First = nullptr, Value *Second = nullptr) {
    B.SetInsertPoint(Moment == When::After ? Current->getNextNode() : Current);
    B.SetCurrentDebugLocation(Current->getDebugLoc());
    What.Traits |= Rivals.traitsOf(*Current, What.Kind != abi::Event::Read);
    createPrimitive(B, Primitive::Event,
                    {B.getInt32(addSite(What)), asWord(First), asWord(Second), baseOf(First)});
  }

  uint32_t addSite(const Description &What) {
    RecordBuilder &Records = Whole.Records;
    SourceMessage At = messageAt(*Current);
    uint32_t Index = countOf(Whole.EventSites);
    Whole.EventSites.push_back(Records.data(Records.record<abi::EventSite>(
        Records.string(At.File), At.Line, At.Column, Index, What.Size, followedBarriers(),
        Rivals.writtenArguments(), What.Kind, What.Order, static_cast<uint8_t>(What.Traits),
        static_cast<uint8_t>(Log2(What.Alignment)), promiseOf(*Current, What.Kind),
        spareThreadsOf(*Current), Records.inlinedCalls(*Current))));
    return Index;
  }

  static bool fitsWord(const Value &V) {
    Type *T = V.getType();
    return T->isPointerTy() ||
           ((T->isIntegerTy() || T->isFloatingPointTy()) && T->getPrimitiveSizeInBits() <= 64);
  }

  Value *asWord(Value *V) {
    if (V && isa<AtomicCmpXchgInst>(V))
      V = B.CreateExtractValue(V, 0);
    if (!V || !fitsWord(*V))
      return PoisonValue::get(B.getInt64Ty());
    if (V->getType()->isPointerTy())
      return B.CreatePtrToInt(V, B.getInt64Ty());
    Type *Bits = B.getIntNTy(V->getType()->getPrimitiveSizeInBits());
    return B.CreateZExt(B.CreateBitCast(V, Bits), B.getInt64Ty());
  }

  Value *baseOf(Value *Address) {
    if (Address && Address->getType()->isPointerTy())
      if (auto *Base = dyn_cast<LoadInst>(getUnderlyingObject(Address, 0));
          Base && kernelInfo(F) && Dominators.dominates(Base, Current) &&
          Base->getPointerOperand()->stripInBoundsConstantOffsets() == F.getArg(0))
        return asWord(Base);
    return B.getInt64(0);
  }

  void visit(Instruction &I) {
    if (Use *Pointer = accessedPointer(I)) {
      if (!isReadOnlyOrPrivate(*Pointer))
        visitAccess(I, *Pointer);
    } else if (auto *Move = dyn_cast<MemIntrinsic>(&I)) {
      visitBlockMove(*Move);
    } else if (auto *Fence = dyn_cast<FenceInst>(&I)) {
      bool IsNarrow = Fence->getSyncScopeID() == SyncScope::SingleThread;
      if (isReleaseOrStronger(Fence->getOrdering()))
        raise(When::Before,
              {.Kind = abi::Event::Fence,
               .Order = IsNarrow ? abi::Strength::BlockAtomic : abi::Strength::Atomic});
    } else if (std::optional<Primitive> Kind = primitiveCalledBy(I)) {
      visitPrimitive(cast<CallInst>(I), *Kind);
    } else if (Whole.Way.RaisesBranches && I.isTerminator() && I.getNumSuccessors() > 1) {
      raise(When::Before, {abi::Event::Branch}, wayTakenAt(I));
    }
  }

  /// Cases that share their code are one way.
  Value *wayTakenAt(Instruction &Branch) {
    auto *Switch = dyn_cast<SwitchInst>(&Branch);
    if (!Switch)
      return Branch.getOperand(0);
    B.SetInsertPoint(Switch);
    Value *Way = B.getInt32(0);
    for (auto Case : Switch->cases()) {
      auto First = find(successors(Switch), Case.getCaseSuccessor());
      Way = B.CreateSelect(B.CreateICmpEQ(Switch->getCondition(), Case.getCaseValue()),
                           B.getInt32(First.getSuccessorIndex()), Way);
    }
    return Way;
  }

  static AtomicOrdering orderingOf(const Instruction &I) {
    if (const auto *Store = dyn_cast<StoreInst>(&I))
      return Store->getOrdering();
    if (const auto *Update = dyn_cast<AtomicRMWInst>(&I))
      return Update->getOrdering();
    const auto *Exchange = dyn_cast<AtomicCmpXchgInst>(&I);
    return Exchange ? Exchange->getSuccessOrdering() : AtomicOrdering::NotAtomic;
  }

  /// A thread may be switched out just before a volatile or atomic access. So the event of a read
  /// follows it and that of a write precedes it, and no read is seen before the write that it saw.
  void visitAccess(Instruction &I, Value *Pointer) {
    auto *Store = dyn_cast<StoreInst>(&I);
    Type *Data = isa<LoadInst>(I) ? I.getType() : I.getOperand(Store ? 0 : 1)->getType();
    Description What{abi::Event::Update};
    What.Size = F.getDataLayout().getTypeStoreSize(Data);
    What.Alignment = isa<LoadInst, StoreInst>(I) ? getLoadStoreAlignment(&I) : Align(What.Size);
    if (I.isVolatile() || I.isAtomic())
      What.Order = I.isAtomic() ? abi::Strength::Atomic : abi::Strength::Volatile;
    if (isReleaseOrStronger(orderingOf(I)))
      What.Traits |= abi::Releases;

    if (Store) {
      What.Kind = abi::Event::Write;
      What.Traits |= fitsWord(*Store->getValueOperand()) ? 0 : abi::LacksValue;
      raise(When::Before, What, Pointer, Store->getValueOperand());
      return;
    }
    bool IsStrong = What.Order != abi::Strength::Plain;
    if (IsStrong && decidesBranch(I))
      What.Traits |= abi::Polls;
    if (isa<LoadInst>(I)) {
      What.Kind = abi::Event::Read;
      if ((What.Traits & abi::Polls) || isFirstGuess(I))
        What.Order = abi::Strength::Atomic;
    }
    // Another worker may see the new value before this one has raised the update's event.
    if (What.Kind == abi::Event::Update && (MayFence || (What.Traits & abi::Releases))) {
      Description Warning = What;
      Warning.Kind = abi::Event::Publish;
      raise(When::Before, Warning, Pointer);
    }
    raise(IsStrong ? When::After : When::Before, What, Pointer, IsStrong ? &I : nullptr);
  }

  /// A length that is not constant goes in place of the value.
  void visitBlockMove(MemIntrinsic &Move) {
    auto *Fixed = dyn_cast<ConstantInt>(Move.getLength());
    auto Size = static_cast<uint32_t>(Fixed ? Fixed->getZExtValue() : 0);
    if (Fixed && Size == 0)
      return;
    Value *Length = Fixed ? nullptr : Move.getLength();
    if (auto *Transfer = dyn_cast<MemTransferInst>(&Move);
        Transfer && !isReadOnlyOrPrivate(Transfer->getRawSource()))
      raise(When::Before,
            {abi::Event::Read, 0, Size, abi::Strength::Plain,
             Transfer->getSourceAlign().valueOrOne()},
            Transfer->getRawSource(), Length);
    if (!isReadOnlyOrPrivate(Move.getRawDest()))
      raise(When::Before,
            {abi::Event::Write, abi::LacksValue, Size, abi::Strength::Plain,
             Move.getDestAlign().valueOrOne()},
            Move.getRawDest(), Length);
  }

  void raiseAround(Description What, Value *First = nullptr, Value *Second = nullptr) {
    raise(When::Before, What, First, Second);
    What.Traits |= abi::Leaves;
    raise(When::After, What, First, Second);
  }

  void visitPrimitive(CallInst &Call, Primitive Kind) {
    switch (Kind) {
    case Primitive::Barrier:
    case Primitive::BarrierCount: {
      auto Number = static_cast<uint32_t>(find(Barriers, &Call) - Barriers.begin());
      // Those that are not followed still have numbers that tell them apart.
      if (Number == Barriers.size())
        Number = MaxBarriers + countOf(Whole.EventSites);
      raiseAround({abi::Event::Barrier, 0, Number});
      break;
    }
    case Primitive::NamedBarrier:
      raiseAround({abi::Event::NamedBarrier}, Call.getOperand(0));
      break;
    case Primitive::NamedArrive:
      raise(When::Before, {abi::Event::NamedBarrier, abi::GoesOn}, Call.getOperand(0));
      break;
    case Primitive::ClusterArrive:
      raise(When::Before, {abi::Event::ClusterBarrier, abi::GoesOn, 0, abi::Strength::Atomic});
      break;
    case Primitive::ClusterWait:
      raiseAround({abi::Event::ClusterBarrier});
      break;
    case Primitive::GridBarrier:
      raiseAround({abi::Event::GridBarrier});
      break;
    case Primitive::Ballot:
    case Primitive::Product:
      raiseAround({abi::Event::Vote}, Call.getOperand(0));
      break;
    case Primitive::Shuffle:
      raiseAround({abi::Event::Shuffle}, Call.getOperand(0), Call.getOperand(2));
      break;
    case Primitive::Async:
      Call.setArgOperand(AsyncEventsAt, B.getInt32(countOf(Whole.EventSites)));
      for (abi::AsyncEventForm Each : abi::eventFormsOf(*asyncFormOf(Call)))
        addSite({Each.Kind, Each.Traits, Each.Size, Each.Order});
      break;
    case Primitive::LaunchDependents:
      raise(When::Before, {abi::Event::LaunchDependents});
      break;
    case Primitive::AwaitDependency:
      raise(When::Before, {abi::Event::AwaitDependency});
      break;
    case Primitive::BlockScope:
      raise(When::Before, {abi::Event::BlockScope}, Call.getOperand(0));
      break;
    default:
      break;
    }
  }

  Program &Whole;
  Function &F;
  IRBuilder<> B;
  DominatorTree Dominators;
  LoopInfo Loops;
  const Contention Rivals;
  /// A fence may also come before a call of this function, or from one that it calls.
  const bool MayFence = !kernelInfo(F) || any_of(instructions(F), [](const Instruction &I) {
    const auto *Call = dyn_cast<CallInst>(&I);
    const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
    return isa<FenceInst>(I) || (Callee && !Callee->isDeclaration());
  });
  SmallVector<Instruction *> Barriers;
  Instruction *Current = nullptr;
  uint64_t CurrentReached = 0;
};

} // namespace

void raiseEvents(Program &Whole, Function &F) { EventRaiser(Whole, F).run(); }

void dropScopes(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (std::optional<abi::AsyncForm> Form = asyncFormOf(I);
        is_contained(
            {Primitive::BlockScope, Primitive::LaunchDependents, Primitive::AwaitDependency},
            primitiveCalledBy(I)) ||
        (Form && Form->isOnlyObserved() &&
         cast<ConstantInt>(I.getOperand(AsyncEventsAt))->isMinusOne()))
      I.eraseFromParent();
}

} // namespace waste
