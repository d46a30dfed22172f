// LLVM's code generator takes time in the square of a function's size. It hoists every constant and
// address out of the loop over warps, or of any other long loop, so each of them is live in every
// block; and the register allocator then searches all those blocks for each. So no function that it
// sees is large.
//
// The blocks are put in an order that keeps each loop together, and that order is cut where little
// control flow crosses. Each piece becomes a function, and a branch to another piece a tail call:
//
//   a: v = ...; br b            f:      frame = alloca; piece0(frame, 0)
//   b: use v              =>    piece0: v = ...; frame.v = v; tail call piece1(frame, 0)
//                               piece1: use frame.v
//
// A value that is used in another piece, or after its own has been left, goes through the frame.
#include "rewriter/lower/Pieces.h"

#include "rewriter/lower/KernelCopy.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Local.h"

#include <numeric>

using namespace llvm;

namespace waste {
namespace {

/// In instructions. A cut costs a running warp about as much as 50 of them.
constexpr size_t MaxUncut = 5000, MinPiece = 600, MaxPiece = 1800, MaxBlock = 600;
constexpr size_t MaxUncutBlocks = 500;

constexpr StringLiteral Tidy = "early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,"
                               "loop-mssa(licm<no-allowspeculation>),adce,simplifycfg";

/// Memory that a piece allocated would be gone in the next.
bool allocatesLate(Function &F) {
  return any_of(instructions(F), [](Instruction &I) {
    return (isa<AllocaInst>(I) && !I.getParent()->isEntryBlock()) ||
           (isa<IntrinsicInst>(I) &&
            cast<IntrinsicInst>(I).getIntrinsicID() == Intrinsic::stacksave);
  });
}

void splitLongBlocks(Function &F) {
  for (BasicBlock *Block : SmallVector<BasicBlock *>(make_pointer_range(drop_begin(F)))) {
    size_t Count = 0;
    SmallVector<Instruction *> Starts;
    for (Instruction &I : make_range(Block->getFirstNonPHIIt(), Block->end()))
      if (++Count % MaxBlock == 0)
        Starts.push_back(&I);
    for (Instruction *Start : reverse(Starts))
      Block->splitBasicBlock(Start);
  }
}

/// Reverse post-order, in which a loop's exits are finished before any of its blocks.
SmallVector<BasicBlock *> orderWithWholeLoops(BasicBlock &First, const LoopInfo &Loops) {
  SmallVector<BasicBlock *> Finished;
  SmallVector<std::pair<BasicBlock *, SmallVector<BasicBlock *, 2>>> Path;
  SmallPtrSet<BasicBlock *, 32> Seen;
  auto Enter = [&](BasicBlock *Block) {
    if (!Seen.insert(Block).second)
      return;
    SmallVector<BasicBlock *, 2> Next(successors(Block));
    if (Loops.isLoopHeader(Block))
      Loops.getLoopFor(Block)->getExitBlocks(Next);
    Path.emplace_back(Block, std::move(Next));
  };
  for (Enter(&First); !Path.empty();) {
    if (Path.back().second.empty())
      Finished.push_back(Path.pop_back_val().first);
    else
      Enter(Path.back().second.pop_back_val());
  }
  std::ranges::reverse(Finished);
  return Finished;
}

/// For each position, how often control passes between the blocks before it and the rest.
std::vector<int64_t> crossingsOf(ArrayRef<BasicBlock *> Order, const LoopInfo &Loops) {
  constexpr unsigned TurnsLog2 = 4, MaxDepth = 8;
  DenseMap<BasicBlock *, size_t> Positions;
  for (auto [Position, Block] : enumerate(Order))
    Positions[Block] = Position;
  std::vector<int64_t> Crossings(Order.size() + 1);
  for (auto [From, Block] : enumerate(Order))
    for (BasicBlock *Next : successors(Block)) {
      unsigned Depth = std::min({Loops.getLoopDepth(Block), Loops.getLoopDepth(Next), MaxDepth});
      size_t To = Positions[Next];
      Crossings[std::min(From, To) + 1] += int64_t{1} << TurnsLog2 * Depth;
      Crossings[std::max(From, To) + 1] -= int64_t{1} << TurnsLog2 * Depth;
    }
  std::partial_sum(Crossings.begin(), Crossings.end(), Crossings.begin());
  return Crossings;
}

SmallVector<ArrayRef<BasicBlock *>> choosePieces(ArrayRef<BasicBlock *> Order,
                                                 const LoopInfo &Loops) {
  const std::vector<int64_t> Crossings = crossingsOf(Order, Loops);
  SmallVector<ArrayRef<BasicBlock *>> Pieces;
  for (size_t First = 0, Best = 0; First < Order.size(); First = Best) {
    for (size_t End = First, Size = 0; End < Order.size() && Size < MaxPiece;) {
      const bool WasSmall = Size < MinPiece;
      Size += Order[End++]->size();
      if (WasSmall || Crossings[End] <= Crossings[Best])
        Best = End;
    }
    Pieces.push_back(Order.slice(First, Best - First));
  }
  return Pieces;
}

/// Gives Piece a copy of Whole's description for debuggers, so that its lines stay known.
void inheritLines(Function &Piece, const Function &Whole) {
  DISubprogram *Old = Whole.getSubprogram();
  if (!Old)
    return;
  DISubprogram *New = MDNode::replaceWithDistinct(Old->clone());
  New->replaceRetainedNodes(nullptr);
  Piece.setSubprogram(New);
  DenseMap<const MDNode *, MDNode *> Moved;
  for (Instruction &I : instructions(Piece)) {
    I.dropDbgRecords();
    I.setMetadata(LLVMContext::MD_loop, nullptr);
    if (I.getDebugLoc())
      I.setDebugLoc(
          DebugLoc::replaceInlinedAtSubprogram(I.getDebugLoc(), *New, I.getContext(), Moved));
  }
}

class Cutter {
public:
  explicit Cutter(Function &F) : F(F), B(F.getContext()) {}

  SmallVector<Function *> run() {
    BasicBlock &Entry = F.getEntryBlock();
    BasicBlock::iterator AfterLocals = Entry.begin();
    for (Instruction &I : make_early_inc_range(Entry))
      if (auto *Local = dyn_cast<AllocaInst>(&I); Local && Local->isStaticAlloca())
        Local->moveBefore(Entry, Entry.begin());
    for (Instruction &I : Entry)
      if (isa<AllocaInst>(I))
        AfterLocals = std::next(I.getIterator());
    BasicBlock *First = Entry.splitBasicBlock(AfterLocals);
    splitLongBlocks(F);
    for (Instruction &I : instructions(F))
      if (isFixedField(I))
        FixedBases[&I] = I.getOperand(0);

    const LoopInfo Loops{DominatorTree(F)};
    const SmallVector<BasicBlock *> Order = orderWithWholeLoops(*First, Loops);
    for (ArrayRef<BasicBlock *> Blocks : choosePieces(Order, Loops))
      createPiece(Blocks);
    if (!F.getReturnType()->isVoidTy())
      ResultSlot = addSlot(F.getReturnType());
    callFirstPiece(*First);
    for (BasicBlock *Block : Order)
      connect(*Block);
    for (auto &[Piece, Dispatch] : Dispatches)
      passValuesThroughFrame(*Piece);

    Frame->setAllocatedType(ArrayType::get(B.getInt8Ty(), FrameSize));
    for (auto &[Piece, Dispatch] : Dispatches)
      inheritLines(*Piece, F);
    return to_vector(make_first_range(Dispatches));
  }

private:
  void createPiece(ArrayRef<BasicBlock *> Blocks) {
    Function *Piece = createHelper(
        F, "piece", FunctionType::get(B.getVoidTy(), {B.getPtrTy(), B.getInt32Ty()}, false));
    Piece->addParamAttr(0, Attribute::NoAlias);
    BasicBlock *Start = BasicBlock::Create(F.getContext(), "entry", Piece);
    BasicBlock *Never = BasicBlock::Create(F.getContext(), "never", Piece);
    IRBuilder<>(Never).CreateUnreachable();
    Dispatches[Piece] = IRBuilder<>(Start).CreateSwitch(Piece->getArg(1), Never);
    for (BasicBlock *Block : Blocks)
      Piece->splice(Piece->end(), &F, Block->getIterator());
  }

  uint64_t addSlot(Type *T) {
    uint64_t Offset = alignTo(FrameSize, alignmentOf(T));
    FrameSize = Offset + F.getDataLayout().getTypeAllocSize(T);
    return Offset;
  }

  Align alignmentOf(Type *T) const {
    return std::min(FrameAlignment, F.getDataLayout().getPrefTypeAlign(T));
  }

  Value *frame() {
    Function *Current = B.GetInsertBlock()->getParent();
    return Current == &F ? cast<Value>(Frame) : Current->getArg(0);
  }

  void store(Value *V, uint64_t Slot) {
    B.CreateAlignedStore(V, B.CreateConstInBoundsGEP1_64(B.getInt8Ty(), frame(), Slot),
                         alignmentOf(V->getType()));
  }

  Value *load(Type *T, uint64_t Slot) {
    return B.CreateAlignedLoad(T, B.CreateConstInBoundsGEP1_64(B.getInt8Ty(), frame(), Slot),
                               alignmentOf(T));
  }

  /// Where other pieces come in to reach a block, and where they leave the values of its phis.
  struct Door {
    ConstantInt *Number = nullptr;
    SmallVector<uint64_t> PhiSlots;
  };

  const Door &doorOf(BasicBlock &To) {
    auto [Found, IsNew] = Doors.try_emplace(&To);
    if (!IsNew)
      return Found->second;
    const IRBuilderBase::InsertPointGuard Guard(B);
    SwitchInst *Dispatch = Dispatches[To.getParent()];
    Found->second.Number = B.getInt32(Dispatch->getNumCases());
    B.SetInsertPoint(BasicBlock::Create(F.getContext(), "door", To.getParent(), &To));
    Dispatch->addCase(Found->second.Number, B.GetInsertBlock());
    for (PHINode &Phi : To.phis()) {
      Found->second.PhiSlots.push_back(addSlot(Phi.getType()));
      Phi.addIncoming(load(Phi.getType(), Found->second.PhiSlots.back()), B.GetInsertBlock());
    }
    B.CreateBr(&To);
    return Found->second;
  }

  CallInst *enter(BasicBlock &From, BasicBlock &To) {
    const Door &Way = doorOf(To);
    for (auto [Phi, Slot] : zip(To.phis(), Way.PhiSlots)) {
      if (Value *Brought = Phi.getIncomingValueForBlock(&From); !isa<UndefValue>(Brought))
        store(Brought, Slot);
      Phi.removeIncomingValueIf(
          [&From, &Phi = Phi](unsigned Index) { return Phi.getIncomingBlock(Index) == &From; });
    }
    CallInst *Call = B.CreateCall(To.getParent(), {frame(), Way.Number});
    if (DISubprogram *Scope = F.getSubprogram())
      Call->setDebugLoc(DILocation::get(F.getContext(), 0, 0, Scope));
    return Call;
  }

  void callFirstPiece(BasicBlock &First) {
    BasicBlock &Entry = F.getEntryBlock();
    Entry.getTerminator()->eraseFromParent();
    B.SetInsertPoint(&Entry, Entry.begin());
    Frame = B.CreateAlloca(B.getInt8Ty());
    Frame->setAlignment(FrameAlignment);
    B.SetInsertPoint(&Entry);
    FirstCall = enter(Entry, First);
    if (F.getReturnType()->isVoidTy())
      B.CreateRetVoid();
    else
      B.CreateRet(load(F.getReturnType(), ResultSlot));
  }

  void connect(BasicBlock &Block) {
    Instruction *End = Block.getTerminator();
    if (auto *Return = dyn_cast<ReturnInst>(End); Return && Return->getReturnValue()) {
      B.SetInsertPoint(End);
      store(Return->getReturnValue(), ResultSlot);
      B.CreateRetVoid();
      End->eraseFromParent();
      return;
    }
    for (unsigned Index = 0; Index < End->getNumSuccessors(); ++Index) {
      BasicBlock *To = End->getSuccessor(Index);
      if (To->getParent() == Block.getParent())
        continue;
      B.SetInsertPoint(BasicBlock::Create(F.getContext(), "leave", Block.getParent()));
      B.SetCurrentDebugLocation({});
      End->replaceSuccessorWith(To, B.GetInsertBlock());
      enter(Block, *To)->setTailCallKind(CallInst::TCK_MustTail);
      B.CreateRetVoid();
    }
  }

  uint64_t slotOf(Value *V) {
    auto [Found, IsNew] = Slots.try_emplace(V);
    if (!IsNew)
      return Found->second;
    const IRBuilderBase::InsertPointGuard Guard(B);
    auto *I = dyn_cast<Instruction>(V);
    if (!I || I->getFunction() == &F)
      B.SetInsertPoint(FirstCall);
    else
      B.SetInsertPoint(I->getParent(), isa<PHINode>(I) ? I->getParent()->getFirstNonPHIIt()
                                                       : std::next(I->getIterator()));
    store(V, Found->second = addSlot(V->getType()));
    return Found->second;
  }

  /// Whether I is a field of what a parameter points to, or of what such a field does.
  bool isFixedField(const Instruction &I) const {
    const auto *Field = dyn_cast<GetElementPtrInst>(&I);
    return (Field ? Field->hasAllConstantIndices()
                  : I.hasMetadata(LLVMContext::MD_invariant_load)) &&
           (isa<Argument>(I.getOperand(0)) || FixedBases.contains(I.getOperand(0)));
  }

  Value *fetch(Value *V) {
    if (!FixedBases.contains(V))
      return load(V->getType(), slotOf(V));
    Instruction *Again = cast<Instruction>(V)->clone();
    Again->setOperand(0, fetch(FixedBases[V]));
    return B.Insert(Again);
  }

  void passValuesThroughFrame(Function &Piece) {
    const DominatorTree Dominators(Piece);
    auto IsAtHand = [&](const Use &U) {
      if (auto *Parameter = dyn_cast<Argument>(U))
        return Parameter->getParent() == &Piece;
      auto *I = dyn_cast<Instruction>(U);
      return !I || (I->getFunction() == &Piece &&
                    (I->getParent() == blockOf(U) || Dominators.dominates(I, U)));
    };
    SmallVector<Use *> Broken;
    for (Instruction &I : make_early_inc_range(instructions(Piece))) {
      if (I.isLifetimeStartOrEnd()) {
        I.eraseFromParent();
        continue;
      }
      for (Use &U : I.operands())
        if (!IsAtHand(U))
          Broken.push_back(&U);
    }
    // A block's first use comes first, but phis are no part of that order.
    DenseMap<std::tuple<Value *, BasicBlock *, unsigned>, Value *> Loaded;
    for (Use *U : Broken) {
      const bool IsForPhi = isa<PHINode>(U->getUser());
      Value *&Copy = Loaded[{U->get(), blockOf(*U), IsForPhi}];
      if (!Copy) {
        B.SetInsertPoint(IsForPhi ? blockOf(*U)->getTerminator() : cast<Instruction>(U->getUser()));
        Copy = fetch(U->get());
      }
      U->set(Copy);
    }
  }

  static BasicBlock *blockOf(const Use &U) {
    auto *Phi = dyn_cast<PHINode>(U.getUser());
    return Phi ? Phi->getIncomingBlock(U) : cast<Instruction>(U.getUser())->getParent();
  }

  static constexpr Align FrameAlignment = Align::Constant<64>();

  Function &F;
  IRBuilder<> B;
  MapVector<Function *, SwitchInst *> Dispatches;
  DenseMap<BasicBlock *, Door> Doors;
  DenseMap<Value *, uint64_t> Slots;
  DenseMap<Value *, Value *> FixedBases; ///< Of the fields, which are read again and need no slot.
  AllocaInst *Frame = nullptr;
  CallInst *FirstCall = nullptr;
  uint64_t FrameSize = 0, ResultSlot = 0;
};

} // namespace

bool isTooLarge(const Function &F) {
  return F.size() > MaxUncutBlocks || F.getInstructionCount() > MaxUncut;
}

void cutIntoPieces(Function &F, Target &Cpu) {
  if (!isTooLarge(F) || F.isVarArg() || allocatesLate(F))
    return;
  removeUnreachableBlocks(F);
  for (Function *Piece : Cutter(F).run())
    Cpu.runPasses(*Piece, Tidy);
}

} // namespace waste
