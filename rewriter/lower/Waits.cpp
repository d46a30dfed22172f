// Threads share the CPU without preemption, so a loop must give way unless it is proved not to wait
// for another thread. Each of these is such a proof:
//
// - It does not synchronize, so whatever it read from another thread would be a data race. Nor does
//   it end on what it reads again and again from one place, a race that works on a GPU.
// - No way out depends on memory, by data or by control. It takes as many turns as it would alone.
// - Each turn makes a compare-and-swap with the value last seen there, and success ends the loop.
//
// Any other loop counts its turns, and calls the runtime with a hash of its state:
//
//   do                                 turns = 0, due = 16;
//     v = flag;                  =>    do { v = flag; if (++turns == due) due += wait(turns, #v); }
//   while (v == 0);                    while (v == 0);
#include "rewriter/lower/Waits.h"

#include "rewriter/ir/LlvmRelease.h"
#include "rewriter/ir/Primitives.h"
#include "rewriter/lower/Access.h"
#include "rewriter/lower/Program.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace waste {
namespace {

/// Whether the thread may, through I itself, come to see what another has written.
bool synchronizes(const Instruction &I) {
  if (isa<FenceInst>(I) || ((I.isVolatile() || I.isAtomic()) && !I.use_empty()))
    return true;
  // A ballot whose result is not used is __syncwarp.
  if (std::optional<Primitive> Kind = primitiveCalledBy(I))
    return isBarrier(*Kind) || Kind == Primitive::Yield || testsMbarrier(I) ||
           (Kind == Primitive::Ballot && I.use_empty());
  const auto *Call = dyn_cast<CallInst>(&I);
  return Call && Call->isInlineAsm();
}

/// Whether I's result may come from memory that another thread can write, or has written.
bool readsMemory(const Instruction &I) {
  if (const auto *Load = dyn_cast<LoadInst>(&I)) {
    const Value *Object = getUnderlyingObject(Load->getPointerOperand(), 0);
    return !(isa<Argument>(Object) && isKnownObject(*Object));
  }
  return primitiveCalledBy(I) ? testsMbarrier(I) : I.mayReadFromMemory();
}

bool endsInFault(const BasicBlock *Block) {
  return any_of(*Block, [](auto &I) { return primitiveCalledBy(I) == Primitive::ExitThread; });
}

/// `i < limits[row]` reads its bound anew after each barrier, but it is the counter that ends the
/// loop. Nobody may change a bound that is read plainly while the loop runs.
bool isBoundOfCounter(const Use &Operand, const Loop &L) {
  auto *Compare = dyn_cast<ICmpInst>(Operand.getUser());
  Value *Bound = nullptr;
  if (!Compare || !match(Operand.get(), m_ZExtOrSExtOrSelf(m_Value(Bound))) ||
      !isa<LoadInst>(Bound) || !cast<LoadInst>(Bound)->isSimple())
    return false;
  Value *Other = Compare->getOperand(1 - Operand.getOperandNo());
  return any_of(L.getHeader()->phis(), [&](PHINode &Counter) {
    Value *Next = Counter.getIncomingValueForBlock(L.getLoopLatch());
    return match(Next, m_c_Add(m_Specific(&Counter), m_Value())) &&
           match(Other, m_ZExtOrSExtOrSelf(m_CombineOr(m_Specific(&Counter), m_Specific(Next))));
  });
}

using Slice = SmallSetVector<Instruction *, 32>;

class WaitFinder {
public:
  explicit WaitFinder(Function &F) : Dominators(F), Loops(Dominators), F(F) {}

  /// With NeedsProof, every loop must be in simplified form.
  SmallVector<Loop *> find(bool NeedsProof) {
    SmallVector<Loop *> Found;
    for (Loop *L : Loops.getLoopsInPreorder())
      if (L->hasNoExitBlocks() || (NeedsProof ? mayWait(*L) : mayNeedProof(*L)))
        Found.push_back(L);
    return Found;
  }

  /// The values that decide the further course of L: whether it ends, and what it writes.
  SmallVector<Instruction *> stateOf(const Loop &L) {
    Slice ForExits = sliceFrom(exitsOf(L), L), Roots;
    for (BasicBlock *Block : L.blocks())
      for (Instruction &I : *Block)
        if (I.isTerminator() || asyncFormOf(I) || (I.mayWriteToMemory() && !primitiveCalledBy(I)))
          Roots.insert(&I);
    SmallVector<Instruction *> State;
    for (Instruction *I : sliceFrom(std::move(Roots), L)) {
      bool IsInput = readsMemory(*I) || primitiveCalledBy(*I) == Primitive::Clock ||
                     (isa<ExtractValueInst>(I) && isa<AtomicCmpXchgInst>(I->getOperand(0)));
      if (isa<PHINode>(I)
              ? I->getParent() == L.getHeader()
              : IsInput && (ForExits.contains(I) || (isa<AtomicRMWInst>(I) && !I->use_empty())))
        State.push_back(I);
    }
    return State;
  }

  bool passesBarrier(const Loop &L) const {
    return any_of(L.blocks(), [&](BasicBlock *Block) {
      return Dominators.dominates(Block, L.getLoopLatch()) && any_of(*Block, [](Instruction &I) {
               std::optional<Primitive> Kind = primitiveCalledBy(I);
               return Kind == Primitive::Barrier || Kind == Primitive::BarrierCount;
             });
    });
  }

private:
  static bool rereads(const Instruction *I, const Loop &L) {
    const auto *Load = dyn_cast<LoadInst>(I);
    return Load && readsMemory(*Load) && isFixedIn(L, Load->getPointerOperand()) &&
           !isa<AllocaInst>(getUnderlyingObject(Load->getPointerOperand(), 0));
  }

  bool mayNeedProof(const Loop &L) {
    return holdsSynchronization(L) || any_of(L.blocks(), [&](BasicBlock *Block) {
             return any_of(*Block, [&](Instruction &I) { return rereads(&I, L); });
           });
  }

  bool mayWait(const Loop &L) {
    if (!mayNeedProof(L) || isLockFree(L))
      return false;
    const bool Synchronizes = holdsSynchronization(L);
    return any_of(sliceFrom(exitsOf(L), L),
                  [&](Instruction *I) { return Synchronizes ? readsMemory(*I) : rereads(I, L); });
  }

  bool holdsSynchronization(const Loop &L) {
    return any_of(L.blocks(), [&](BasicBlock *Block) {
      return any_of(*Block, [&](Instruction &I) { return synchronizes(I) || callSynchronizes(I); });
    });
  }

  bool callSynchronizes(Instruction &I) {
    auto *Call = dyn_cast<CallInst>(&I);
    Function *Callee = Call ? Call->getCalledFunction() : nullptr;
    if (!Callee || Callee->isDeclaration())
      return false;
    auto [Known, IsNew] = Callees.try_emplace(Callee);
    if (IsNew)
      Known->second = any_of(reachableFunctions(Callee), [](Function *Reached) {
        return any_of(instructions(Reached), synchronizes);
      });
    return Known->second;
  }

  /// The branches that leave L. A failed assertion is no way out, unless there is no other.
  static Slice exitsOf(const Loop &L) {
    SmallVector<Loop::Edge> Edges;
    L.getExitEdges(Edges);
    Slice Regular, All;
    for (auto [From, To] : Edges) {
      All.insert(From->getTerminator());
      if (!endsInFault(To))
        Regular.insert(From->getTerminator());
    }
    return Regular.empty() ? All : Regular;
  }

  bool isLockFree(const Loop &L) const {
    AtomicCmpXchgInst *Exchange = nullptr;
    for (BasicBlock *Block : L.blocks())
      for (Instruction &I : *Block) {
        if (isa<LoadInst, FenceInst>(I) || !I.mayWriteToMemory() ||
            primitiveCalledBy(I) == Primitive::Event || primitiveCalledBy(I) == Primitive::Follow)
          continue;
        if (Exchange || !(Exchange = dyn_cast<AtomicCmpXchgInst>(&I)))
          return false;
      }
    return Exchange && Dominators.dominates(Exchange->getParent(), L.getLoopLatch()) &&
           isFixedIn(L, Exchange->getPointerOperand()) && expectsLastSeen(*Exchange, L) &&
           endsOnSuccess(*Exchange, L);
  }

  static bool isFixedIn(const Loop &L, const Value *V) {
    return L.isLoopInvariant(V) ||
           (isa<GetElementPtrInst, CastInst, BinaryOperator>(V) &&
            all_of(cast<User>(V)->operands(), [&](Value *Part) { return isFixedIn(L, Part); }));
  }

  static bool expectsLastSeen(AtomicCmpXchgInst &Exchange, const Loop &L) {
    auto Bits = [](Value *V) { return isa<BitCastInst>(V) ? cast<User>(V)->getOperand(0) : V; };
    Value *Expected = Bits(Exchange.getCompareOperand());
    if (L.isLoopInvariant(Expected))
      return false;
    if (auto *Carried = dyn_cast<PHINode>(Expected);
        Carried && Carried->getParent() == L.getHeader())
      Expected = Bits(Carried->getIncomingValueForBlock(L.getLoopLatch()));
    auto *Read = dyn_cast<LoadInst>(Expected);
    return Read ? L.contains(Read) && Read->getPointerOperand() == Exchange.getPointerOperand()
                : match(Expected, m_ExtractValue<0>(m_Specific(&Exchange)));
  }

  /// Conditions that tell whether Exchange has succeeded, each with its value if so.
  static SmallVector<std::pair<Value *, bool>> testsOf(AtomicCmpXchgInst &Exchange) {
    SmallVector<std::pair<Value *, bool>> Tests;
    for (User *Part : Exchange.users()) {
      if (match(Part, m_ExtractValue<1>(m_Value())))
        Tests.emplace_back(Part, true);
      for (User *Test : Part->users())
        if (MatchedPredicate How{};
            match(Test,
                  m_c_ICmp(How, m_Specific(Part), m_Specific(Exchange.getCompareOperand()))) &&
            ICmpInst::isEquality(How))
          Tests.emplace_back(Test, How == CmpInst::ICMP_EQ);
    }
    return Tests;
  }

  bool endsOnSuccess(AtomicCmpXchgInst &Exchange, const Loop &L) const {
    return any_of(exitsOf(L), [&](Instruction *Exit) {
      auto *Branch = dyn_cast<BranchInst>(Exit);
      if (!Branch || !Dominators.dominates(Branch->getParent(), L.getLoopLatch()))
        return false;
      bool StaysIfTrue = L.contains(Branch->getSuccessor(0));
      return any_of(testsOf(Exchange), [&](std::pair<Value *, bool> Test) {
        return isImpliedCondition(Branch->getCondition(), Test.first, F.getDataLayout(),
                                  StaysIfTrue) == !Test.second;
      });
    });
  }

  /// Adds all in L that the roots depend on, for their operands or for being reached.
  Slice sliceFrom(Slice Found, const Loop &L) {
    if (Deciders.empty())
      findDeciders();
    auto Add = [&](Value *V) {
      if (auto *I = dyn_cast<Instruction>(V); I && L.contains(I))
        Found.insert(I);
    };
    SmallPtrSet<BasicBlock *, 16> Decided;
    for (size_t Next = 0; Next < Found.size(); ++Next) {
      Instruction *I = Found[Next];
      if (Decided.insert(I->getParent()).second)
        for_each(Deciders[I->getParent()], Add);
      if (auto *Phi = dyn_cast<PHINode>(I))
        for (BasicBlock *From : Phi->blocks())
          Add(From->getTerminator());
      bool IsAssertion = isa<BranchInst>(I) && any_of(successors(I), endsInFault);
      if (!IsAssertion || exitsOf(L).contains(I))
        for (Use &Operand : I->operands())
          if (!isBoundOfCounter(Operand, L))
            Add(Operand);
    }
    return Found;
  }

  void findDeciders() {
    PostDominatorTree Later(F);
    for (BasicBlock &Block : F) {
      Deciders.try_emplace(&Block);
      for (BasicBlock *Successor : successors(&Block))
        for (DomTreeNode *Node = Later[Successor]; Node && Node != Later[&Block]->getIDom();
             Node = Node->getIDom())
          Deciders[Node->getBlock()].push_back(Block.getTerminator());
    }
  }

  DominatorTree Dominators;
  LoopInfo Loops;
  Function &F;
  /// For each block, the branches on which it depends whether it runs.
  DenseMap<BasicBlock *, SmallVector<Instruction *, 2>> Deciders;
  DenseMap<Function *, bool> Callees;
};

/// Gives F the loops that the proofs need. Returns false, and leaves it alone, if none can wait.
bool prepareLoops(Function &F, Target &Cpu) {
  ReversePostOrderTraversal<Function *> Order(&F);
  if (containsIrreducibleCFG<BasicBlock *>(Order, LoopInfo(DominatorTree(F)))) {
    Cpu.runPasses(F, "lower-switch");
    EliminateUnreachableBlocks(F);
    Cpu.runPasses(F, "fix-irreducible");
  }
  if (WaitFinder(F).find(false).empty())
    return false;
  Cpu.runPasses(F, "loop-simplify");
  return true;
}

/// A loop as plain blocks, which stay valid while other loops are changed.
struct WaitingLoop {
  BasicBlock *Header;
  Instruction *End;
  SmallVector<Instruction *> State;
};

/// What the turn has made of I by the end of Last, or 0 if it has gone round I.
Value *valueAtEnd(Instruction &I, BasicBlock *Header, BasicBlock *Last) {
  SSAUpdater Updater;
  Updater.Initialize(I.getType(), I.getName());
  Updater.AddAvailableValue(Header, Constant::getNullValue(I.getType()));
  Updater.AddAvailableValue(I.getParent(), &I);
  return Updater.GetValueAtEndOfBlock(Last);
}

Value *hashOf(IRBuilderBase &B, const WaitingLoop &L, BasicBlock *Last, uint32_t Seed) {
  constexpr uint32_t Mixer = 0x9e3779b1;
  Value *Hash = B.getInt32(Seed);
  for (Instruction *I : L.State) {
    Type *T = I->getType();
    if (!T->isIntOrPtrTy() && !T->isFloatingPointTy())
      continue;
    unsigned Bits = I->getDataLayout().getTypeSizeInBits(T);
    Value *Word =
        B.CreateBitOrPointerCast(B.CreateFreeze(valueAtEnd(*I, L.Header, Last)), B.getIntNTy(Bits));
    for (unsigned Done = 0; Done < Bits; Done += 32) {
      Value *Part = B.CreateZExtOrTrunc(Done ? B.CreateLShr(Word, Done) : Word, B.getInt32Ty());
      Hash = B.CreateMul(B.CreateXor(Hash, Part), B.getInt32(Mixer));
    }
  }
  return Hash;
}

void countTurns(const WaitingLoop &L, uint32_t Number) {
  IRBuilder<> B(L.Header, L.Header->begin());
  PHINode *Before = B.CreatePHI(B.getInt32Ty(), 2, "turns");
  PHINode *Due = B.CreatePHI(B.getInt32Ty(), 2, "due");
  B.SetInsertPoint(L.End);
  BasicBlock *Counting = L.End->getParent();
  Value *Turns = B.CreateAdd(Before, B.getInt32(1));
  B.SetInsertPoint(
      SplitBlockAndInsertIfThen(B.CreateICmpEQ(Turns, Due), L.End, false,
                                MDBuilder(B.getContext()).createUnlikelyBranchWeights()));
  Value *Interval = createPrimitive(B, Primitive::Wait, {Turns, hashOf(B, L, Counting, Number)});
  Value *Later = B.CreateAdd(Due, Interval);
  BasicBlock *Waited = B.GetInsertBlock(), *Latch = L.End->getParent();

  B.SetInsertPoint(L.End);
  PHINode *NextDue = B.CreatePHI(B.getInt32Ty(), 2);
  NextDue->addIncoming(Due, Counting);
  NextDue->addIncoming(Later, Waited);
  for (BasicBlock *From : predecessors(L.Header)) {
    Before->addIncoming(From == Latch ? Turns : B.getInt32(0), From);
    Due->addIncoming(From == Latch ? cast<Value>(NextDue) : B.getInt32(abi::TurnsBeforeWaiting),
                     From);
  }
}

} // namespace

bool giveWayInLoops(Function &F, Target &Cpu) {
  if (!prepareLoops(F, Cpu))
    return false;
  WaitFinder Finder(F);
  SmallVector<WaitingLoop> Found;
  bool AvoidsBarrier = false;
  for (Loop *L : Finder.find(true)) {
    Found.push_back({L->getHeader(), L->getLoopLatch()->getTerminator(), Finder.stateOf(*L)});
    AvoidsBarrier |= !Finder.passesBarrier(*L);
  }
  for (auto [Number, Each] : enumerate(Found))
    countTurns(Each, Number);
  return AvoidsBarrier;
}

} // namespace waste
