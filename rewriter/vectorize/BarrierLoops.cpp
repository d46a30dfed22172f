// The code is cut at each stop: a barrier, or a turn of a grid-stride loop. All that can be reached
// from one stop before the next is copied, and gets a loop over the warps around it:
//
//   v = in[t]; tile[t] = v;            for w: v[w] = in[t], tile[t] = v[w];
//   __syncthreads();             =>
//   out[t] = v + tile[t ^ 1];          for w: out[t] = v[w] + tile[t ^ 1];
//
// A value that lives across a stop gets a slot in each warp's frame, unless it is the same for all
// warps, as the counter of a loop around a barrier is. Then one variable holds it.
//
// A loop ends early at a warp that fails a guard such as `threadIdx.x < stride`, if the later ones
// would only fail it too.
//
// If the block's shape is known, a loop may give way to a copy for each warp, with all that is a
// constant for that warp folded (KnownWarps.h). The stages of a tree then join into straight code.
//
// Warps relate to a block as lanes do to a warp, so Linearization answers both questions: which
// values are the same for all, and whether a warp can be elsewhere while others are at a barrier.
// Warps may finish early or leave a grid-stride loop early. Where they can, each keeps its stop in
// its frame, and the earliest turn of a loop that any warp waits for goes before the next barrier.
#include "rewriter/vectorize/BarrierLoops.h"

#include "rewriter/ir/Primitives.h"
#include "rewriter/ir/RuntimeCalls.h"
#include "rewriter/lower/Access.h"
#include "rewriter/lower/Costs.h"
#include "rewriter/vectorize/KnownWarps.h"
#include "rewriter/vectorize/WarpBuilder.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace waste {
namespace {

/// Code that several stops reach is copied for each. Beyond this growth, fibers are the better buy.
constexpr size_t MaxGrowth = 3;
/// Likewise beyond this many stops, each of which costs a loop.
constexpr ptrdiff_t MaxStops = 96;

bool isStop(const Value &V) {
  std::optional<Primitive> Kind = primitiveCalledBy(V);
  return Kind == Primitive::Barrier || Kind == Primitive::Interleave;
}

/// Of an instruction of a warp's code. There is a prefetch for each line that comes from afar.
uint64_t timeOf(const Instruction &I) {
  // A broadcast is part of its load, and a warp's vector is several registers in any case.
  const auto *Shuffle = dyn_cast<ShuffleVectorInst>(&I);
  if (isa<PHINode, InsertElementInst>(I) || (isa<BranchInst>(I) && I.getNumSuccessors() == 1) ||
      (Shuffle && (Shuffle->isZeroEltSplat() || Shuffle->increasesLength())))
    return 0;
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  switch (Call ? Call->getIntrinsicID() : Intrinsic::not_intrinsic) {
  case Intrinsic::masked_gather:
  case Intrinsic::masked_scatter:
    return cost::Gather;
  case Intrinsic::prefetch:
    return cost::Miss;
  default:
    return cost::Arithmetic;
  }
}

using CommonValues = DenseMap<Instruction *, Value *>;
using BlockSet = SmallSetVector<BasicBlock *, 16>;

/// The start of the function counts as stop 0.
struct Stop {
  BasicBlock *Before = nullptr, *After = nullptr;
  bool IsBarrier = true;
  BlockSet Region{};
  SmallVector<Instruction *> Live{};
  BasicBlock *Start = nullptr; ///< Of its loop over warps.
  /// Edges after which no warp with a higher threadIdx.x has anything to do.
  SmallVector<std::pair<BasicBlock *, unsigned>, 1> LastEdges{};
  bool IsCopied = false; ///< For each warp, in place of a loop.
};

class WarpLooper {
public:
  WarpLooper(Function &F, std::optional<abi::Dim3> Shape) : F(F), B(F.getContext()), Shape(Shape) {}

  bool analyze(Target &Cpu) {
    cutAtStops();
    canonicalizeControlFlow(F, Cpu);
    LoopInfo Loops{DominatorTree(F)};
    Linearization Flow(F, Loops);
    findVaryingValues(Flow);
    Stops.push_back({nullptr, &F.getEntryBlock()});
    for (BasicBlock *Block : Flow.order())
      for (Instruction &I : *Block)
        if (isStop(I))
          Stops.push_back(
              {Block, Block->getSingleSuccessor(), primitiveCalledBy(I) == Primitive::Barrier});
    for (auto [Number, Each] : enumerate(Stops))
      StopEnding[Each.Before] = Number;
    if (Shape)
      noteLoops(Loops);
    return barriersAreUniform(Loops, Flow) && findRegions();
  }

  WarpLoops transform(const Target &Cpu) {
    SmallVector<BasicBlock *> Old(make_pointer_range(F));
    sinkAddresses();
    findLiveValues();
    for (Stop &Each : drop_begin(Stops))
      findLastEdges(Each);
    if (Shape)
      chooseCopies(Cpu);
    createPrologue();
    for (Stop &Each : Stops)
      Each.Start = BasicBlock::Create(F.getContext(), "warps", &F);
    B.CreateBr(Stops[0].Start);
    for (size_t Number = 0; Number < Stops.size(); ++Number)
      emitRegion(Number);

    for (BasicBlock *Block : Old)
      Block->dropAllReferences();
    for (BasicBlock *Block : Old)
      Block->eraseFromParent();
    DominatorTree Dominators(F);
    PromoteMemToReg(Variables, Dominators);
    return {FrameSize, any_of(Stops, [](const Stop &Each) { return Each.IsCopied; })};
  }

private:
  /// Leaves each stop alone in its block, with a block of its own to follow.
  void cutAtStops() {
    SmallVector<Instruction *> Calls;
    for (Instruction &I : instructions(F))
      if (isStop(I))
        Calls.push_back(&I);
    for (Instruction *Call : Calls)
      Call->getParent()->splitBasicBlock(Call)->splitBasicBlock(Call->getNextNode());
  }

  bool varies(const Value *V) const { return V == F.getArg(1) || Varying.contains(V); }

  bool mayVary(const Instruction &I, const Linearization &Flow) const {
    if (any_of(I.operands(), [&](const Value *Operand) { return varies(Operand); }))
      return true;
    if (const auto *Phi = dyn_cast<PHINode>(&I))
      return Flow.mixesLanes(I.getParent()) &&
             (Phi->getNumIncomingValues() == 1 || !Phi->hasConstantValue());
    return isa<AllocaInst>(I) ||
           (I.mayReadOrWriteMemory() && !I.hasMetadata(LLVMContext::MD_invariant_load));
  }

  void findVaryingValues(Linearization &Flow) {
    for (bool Changed = true; Changed;) {
      Changed = false;
      for (BasicBlock *Block : Flow.order())
        for (Instruction &I : *Block)
          if (!varies(&I) && mayVary(I, Flow))
            Changed = Varying.insert(&I).second;
      Changed |= Flow.update([&](const BasicBlock &Block) {
        return Block.getTerminator()->getNumSuccessors() > 1 && varies(Block.getTerminator());
      });
    }
  }

  bool barriersAreUniform(const LoopInfo &Loops, const Linearization &Flow) {
    std::vector<BitVector> Reach = Flow.reach(Loops);
    for (const Stop &Here : drop_begin(Stops)) {
      const BitVector &Elsewhere = Flow.waitingDuring(Here.Before);
      KeepsStops |= Elsewhere.any() || !Here.IsBarrier;
      if (!Here.IsBarrier)
        continue;
      for (unsigned Position : Elsewhere.set_bits()) {
        const Loop *Around = Loops.getLoopFor(Flow.order()[Position]);
        if (any_of(drop_begin(Stops), [&](const Stop &There) {
              return Reach[Position][Flow.positionOf(There.Before)] ||
                     (Around && Around->getOutermostLoop()->contains(There.Before));
            }))
          return false;
      }
    }
    // Those that took a way out have no place to wait.
    KeepsStops |= any_of(F, [&](BasicBlock &Block) {
      return succ_empty(&Block) && Flow.waitingDuring(&Block).any();
    });
    return true;
  }

  bool findRegions() {
    size_t Copied = 0;
    for (Stop &Each : Stops) {
      Each.Region.insert(Each.After);
      for (size_t Next = 0; Next < Each.Region.size(); ++Next) {
        BasicBlock *Block = Each.Region[Next];
        Copied += Block->size();
        if (!StopEnding.contains(Block))
          Each.Region.insert(succ_begin(Block), succ_end(Block));
      }
    }
    return Copied <= MaxGrowth * F.getInstructionCount();
  }

  /// The threadIdx.x of a warp's first lane.
  bool isFirstIndex(const Value &V) const {
    const auto Read =
        m_Load(m_PtrAdd(m_Specific(F.getArg(1)), m_SpecificInt(offsetof(abi::Warp, X))));
    return match(&V, m_CombineOr(Read, m_Freeze(Read)));
  }

  /// Whether I costs nothing where it is used: it is part of an addressing mode, or is itself a
  /// load that is no dearer than one from the frame.
  bool isFree(const Instruction &I) const {
    if (!varies(&I) || I.getType()->isVectorTy())
      return false;
    if (I.hasMetadata(LLVMContext::MD_invariant_load))
      return I.getOperand(0)->stripInBoundsConstantOffsets() == F.getArg(1);
    if (isFirstIndex(I) ||
        (match(&I, m_And(m_Value(), m_ConstantInt())) && isFirstIndex(*I.getOperand(0))))
      return true;
    return (isa<GetElementPtrInst>(I) &&
            count_if(I.operands(), [&](Value *V) { return varies(V); }) == 1) ||
           (I.getType()->isIntegerTy(64) && match(&I, m_AddLike(m_Value(), m_ConstantInt())));
  }

  /// The optimizer has moved each address out of the loops round barriers, so each would take a
  /// slot. Neighbours need only their base.
  void sinkAddresses() {
    constexpr size_t MaxChain = 4;
    DenseMap<Instruction *, size_t> Chains;
    SmallVector<Instruction *> Free;
    for (BasicBlock *Block : ReversePostOrderTraversal(&F))
      for (Instruction &I : *Block) {
        if (!isFree(I))
          continue;
        size_t Before = 0;
        for (Value *Operand : I.operands())
          Before = std::max(Before, Chains.lookup(dyn_cast<Instruction>(Operand)));
        if (Before < MaxChain) {
          Chains[&I] = Before + 1;
          Free.push_back(&I);
        }
      }
    for (Instruction *I : reverse(Free)) {
      SmallDenseMap<BasicBlock *, Instruction *> Copies{{I->getParent(), I}};
      for (Use &U : make_early_inc_range(I->uses())) {
        if (isa<PHINode>(U.getUser()))
          continue;
        auto *User = cast<Instruction>(U.getUser());
        Instruction *&Copy = Copies[User->getParent()];
        if (!Copy) {
          Varying.insert(Copy = I->clone());
          Copy->insertBefore(User);
        } else if (Copy != I && User->comesBefore(Copy)) {
          Copy->moveBefore(User);
        }
        U.set(Copy);
      }
    }
  }

  void findLiveValues() {
    for (Instruction &I : instructions(F)) {
      if (isa<AllocaInst>(I))
        continue;
      SmallSetVector<BasicBlock *, 16> LiveIn;
      auto Needs = [&](BasicBlock *Block) {
        if (Block != I.getParent())
          LiveIn.insert(Block);
      };
      for (Use &U : I.uses()) {
        auto *User = cast<Instruction>(U.getUser());
        auto *Phi = dyn_cast<PHINode>(User);
        Needs(Phi ? Phi->getIncomingBlock(U) : User->getParent());
      }
      for (size_t Next = 0; Next < LiveIn.size(); ++Next) {
        if (auto Crossed = StopEnding.find(LiveIn[Next]); Crossed != StopEnding.end()) {
          Stops[Crossed->second].Live.push_back(&I);
          Homes[&I];
        }
        for_each(predecessors(LiveIn[Next]), Needs);
      }
    }
  }

  /// The side that a warp takes if its first thread's index has reached a common bound.
  std::optional<unsigned> sideOfLaterWarps(const BasicBlock &Block) const {
    const auto *Branch = dyn_cast<BranchInst>(Block.getTerminator());
    const auto *Compare =
        Branch && Branch->isConditional() ? dyn_cast<ICmpInst>(Branch->getCondition()) : nullptr;
    if (!Compare)
      return std::nullopt;
    const bool IsSwapped = !varies(Compare->getOperand(0));
    Value *Index = Compare->getOperand(IsSwapped), *Bound = Compare->getOperand(!IsSwapped);
    constexpr uint32_t BitsOfWarp = 1024 - abi::WarpSize;
    const APInt *Kept = nullptr;
    if (Value *Whole = nullptr;
        match(Index, m_And(m_Value(Whole), m_APInt(Kept))) && (*Kept & BitsOfWarp) == BitsOfWarp)
      Index = Whole;
    if (!isFirstIndex(*Index) || varies(Bound))
      return std::nullopt;
    const CmpInst::Predicate Holds =
        IsSwapped ? Compare->getSwappedPredicate() : Compare->getPredicate();
    if (Compare->isEquality() && !match(Bound, m_Zero()))
      return std::nullopt;
    return Holds == CmpInst::ICMP_EQ || ICmpInst::isLT(Holds) || ICmpInst::isLE(Holds);
  }

  /// Whether a warp that comes from From and takes this edge leaves no trace up to its next stop.
  bool isIdle(const Stop &From, BasicBlock *Guard, unsigned Side) {
    SmallSetVector<BasicBlock *, 16> Before, After;
    Before.insert(Guard);
    for (size_t Next = 0; Next < Before.size(); ++Next)
      for (BasicBlock *Earlier : predecessors(Before[Next]))
        if (From.Region.contains(Earlier) && !StopEnding.contains(Earlier))
          Before.insert(Earlier);
    After.insert(Guard->getTerminator()->getSuccessor(Side));
    for (size_t Next = 0; Next < After.size(); ++Next)
      if (auto Reached = StopEnding.find(After[Next]); Reached == StopEnding.end())
        After.insert(succ_begin(After[Next]), succ_end(After[Next]));
      else if (any_of(Stops[Reached->second].Live, [&](Instruction *Live) {
                 return varies(Live) && From.Region.contains(Live->getParent());
               }))
        return false;
    return !After.contains(Guard) &&
           all_of(concat<BasicBlock *const>(Before, After), [&](BasicBlock *Block) {
             return StopEnding.contains(Block) ||
                    ((Block == Guard || !varies(Block->getTerminator())) &&
                     none_of(*Block, [](Instruction &I) { return I.mayHaveSideEffects(); }));
           });
  }

  void findLastEdges(Stop &From) {
    for (BasicBlock *Block : From.Region)
      if (const std::optional<unsigned> Side = KeepsStops ? std::nullopt : sideOfLaterWarps(*Block);
          Side && isIdle(From, Block, *Side))
        From.LastEdges.emplace_back(Block, *Side);
  }

  void noteLoops(const LoopInfo &Loops) {
    for (const Loop *Each : Loops.getLoopsInPreorder())
      if (none_of(Each->blocks(), [&](BasicBlock *Block) { return StopEnding.contains(Block); }))
        for (const BasicBlock *Block : Each->blocks())
          ++Depths[Block];
      else if (Each->isOutermost())
        for (const BasicBlock *Block : Each->blocks())
          LoopsRoundStops[Block] = Each->getHeader();
  }

  /// The part of a region that one warp can reach.
  BlockSet regionOf(const Stop &From, const KnownWarp &Warp) const {
    BlockSet Reached;
    Reached.insert(From.After);
    for (size_t Next = 0; Next < Reached.size(); ++Next)
      if (BasicBlock *Block = Reached[Next]; !StopEnding.contains(Block))
        for (BasicBlock *Later : successors(Block))
          if (Warp.mayGo(*Block, *Later))
            Reached.insert(Later);
    return Reached;
  }

  cost::Trade tradeOfCopy(const Stop &From, const KnownWarp &Warp, const Target &Cpu) const {
    cost::Trade Copy{.Before = cost::Turn};
    for (const Instruction *Live : From.Live)
      Copy.Before +=
          varies(Live) ? 2 * (Live->getType()->isVectorTy() ? cost::RowAccess : cost::ScalarAccess)
                       : 0;
    uint64_t CommonTime = 0, CommonBits = 0;
    for (BasicBlock *Block : regionOf(From, Warp)) {
      const unsigned Depth = Depths.lookup(Block);
      for (Instruction &I : *Block) {
        if (timeOf(I) == 0 || isFree(I))
          continue;
        const uint64_t Own = timeOf(I), Time = cost::runsAtDepth(Depth) * Own;
        if (Warp.valueOf(&I)) {
          Copy.Before += Time;
        } else if (Depth == 0 && !I.mayHaveSideEffects() &&
                   none_of(I.operands(), [&](Value *V) { return varies(V); })) {
          CommonTime += Time;
          CommonBits +=
              I.getType()->isVectorTy() ? I.getType()->getPrimitiveSizeInBits().getFixedValue() : 0;
        } else {
          // The CPU learns a stream's stride from one instruction that walks it, and not from many.
          Copy += {Time, Own == cost::Miss ? Time + Time / 4 : Time,
                   Own == cost::Gather ? cost::sizeOf(I) : 1};
        }
      }
    }
    // What one warp has computed or loaded for all is still there, or else it is spilled.
    if (CommonBits >= uint64_t{Cpu.Has.VectorBits} * Cpu.Has.VectorRegisters)
      Copy.After += 2 * CommonTime;
    else if (&Warp != &Warps.front())
      Copy.Before += CommonTime;
    return Copy;
  }

  void chooseCopies(const Target &Cpu) {
    const auto Order = to_vector(ReversePostOrderTraversal(&F));
    for (unsigned Number = 0; Number < warpCount(); ++Number)
      Warps.emplace_back(F, Order, *Shape, Number);
    // Values stay in registers round a loop only if all its regions are copied, so those go
    // together.
    MapVector<const BasicBlock *, SmallVector<Stop *, 2>> Groups;
    for (Stop &Each : Stops) {
      const auto InLoop =
          find_if(Each.Region, [&](BasicBlock *Block) { return LoopsRoundStops.contains(Block); });
      Groups[InLoop == Each.Region.end() ? Each.After : LoopsRoundStops[*InLoop]].push_back(&Each);
    }
    // Each group must repay its own copies, and all together theirs.
    cost::Trade Chosen;
    for (const auto &[First, Group] : Groups) {
      cost::Trade Copies, All = Chosen;
      for (const Stop *Each : Group)
        for (const KnownWarp &Warp : Warps)
          Copies += tradeOfCopy(*Each, Warp, Cpu);
      if (!Copies.pays() || !(All += Copies).pays() ||
          !all_of(Group, std::mem_fn(&Stop::IsBarrier)))
        continue;
      Chosen = All;
      for (Stop *Each : Group)
        Each->IsCopied = true;
    }
  }

  unsigned warpCount() const { return Shape->X * Shape->Y * Shape->Z / abi::WarpSize; }

  uint32_t addSlot(uint64_t Size, Align Alignment) {
    uint32_t Offset = alignTo(FrameSize, Alignment);
    FrameSize = Offset + Size;
    FrameAlignment = std::max(FrameAlignment, Alignment);
    return Offset;
  }

  Align alignmentOf(Type *T) const {
    return std::min(Align(64), F.getDataLayout().getPrefTypeAlign(T));
  }

  AllocaInst *createVariable(Type *T) { return Variables.emplace_back(B.CreateAlloca(T)); }

  /// Moves what is fixed for the whole block to the prologue, and returns whether V is there.
  bool hoist(Value *V) {
    auto *I = dyn_cast<Instruction>(V);
    if (varies(V) || !I || I->getParent() == B.GetInsertBlock())
      return !varies(V);
    if (isa<PHINode>(I) ||
        !(I->hasMetadata(LLVMContext::MD_invariant_load) || isSafeToSpeculativelyExecute(I)) ||
        !all_of(I->operands(), [&](Value *Operand) { return hoist(Operand); }))
      return false;
    I->moveBefore(*B.GetInsertBlock(), B.GetInsertPoint());
    return true;
  }

  void createPrologue() {
    BasicBlock &OldEntry = F.getEntryBlock();
    B.SetInsertPoint(BasicBlock::Create(F.getContext(), "block", &F, &OldEntry));
    addSlot(sizeof(uint32_t), Align(4)); // The warp's stop.
    for (Instruction &I : make_early_inc_range(OldEntry))
      if (auto *Local = dyn_cast<AllocaInst>(&I)) {
        if (Local->hasMetadata(WarpBuilder::ScratchMark))
          Local->moveBefore(*B.GetInsertBlock(), B.GetInsertPoint());
        else
          Locals[Local] = addSlot(localSizeOf(*Local), Local->getAlign());
      }
    Homes.remove_if([&](auto &Each) { return hoist(Each.first); });
    for (Stop &Each : Stops)
      erase_if(Each.Live, [&](Instruction *Live) { return !Homes.contains(Live); });
    for (auto &[Live, Home] : Homes) {
      Type *T = Live->getType();
      if (varies(Live))
        Home.Slot = addSlot(F.getDataLayout().getTypeStoreSize(T), alignmentOf(T));
      else
        Home.Common = createVariable(T);
      Home.Current = createVariable(T);
      passThroughVariable(*Live, Home.Current);
    }
    NextBarrier = createVariable(B.getInt32Ty());
    NextTurns = createVariable(B.getInt32Ty());
    IsLastWarp = createVariable(B.getInt1Ty());
    B.CreateStore(B.getInt32(Finished), NextBarrier);
    B.CreateStore(B.getInt32(0), NextTurns);

    FrameSize = alignTo(FrameSize, FrameAlignment);
    Value *Bytes = B.CreateSub(B.CreatePtrToInt(F.getArg(2), B.getInt64Ty()),
                               B.CreatePtrToInt(F.getArg(1), B.getInt64Ty()));
    Value *Count = B.CreateExactUDiv(Bytes, B.getInt64(sizeof(abi::Warp)));
    Type *Frame = ArrayType::get(B.getInt8Ty(), FrameSize);
    Frames =
        Shape ? B.CreateAlloca(ArrayType::get(Frame, warpCount())) : B.CreateAlloca(Frame, Count);
    Frames->setAlignment(FrameAlignment);
  }

  /// A region can both inherit a value and compute it anew, in the next turn of a loop.
  static void passThroughVariable(Instruction &Live, AllocaInst *Variable) {
    for (Use &U : make_early_inc_range(Live.uses())) {
      auto *User = cast<Instruction>(U.getUser());
      if (auto *Phi = dyn_cast<PHINode>(User))
        User = Phi->getIncomingBlock(U)->getTerminator();
      if (User->getParent() != Live.getParent())
        U.set(IRBuilder<>(User).CreateLoad(Live.getType(), Variable));
    }
    IRBuilder<>(Live.getParent()->getTerminator()).CreateStore(&Live, Variable);
  }

  Value *read(AllocaInst *Variable) { return B.CreateLoad(Variable->getAllocatedType(), Variable); }

  void emitRegion(uint32_t Number) {
    Stop &From = Stops[Number];
    B.SetInsertPoint(From.Start);
    CommonValues Commons;
    for (Instruction *Live : From.Live)
      if (AllocaInst *Common = Homes[Live].Common)
        Commons[Live] = read(Common);
    if (From.IsBarrier)
      B.CreateStore(B.getInt32(Finished), NextBarrier);
    else
      B.CreateStore(B.CreateAnd(read(NextTurns), ~turnBit(Number)), NextTurns);

    if (!From.IsCopied)
      emitLoop(Number, Commons);
    else
      for (auto [Index, Known] : enumerate(Warps))
        emitTurn(Number, Commons, fieldAddress(B, F.getArg(1), Index * sizeof(abi::Warp)),
                 fieldAddress(B, Frames, Index * FrameSize), &Known);
    emitDispatch(From);
  }

  BasicBlock *createBlock(const Twine &Name) {
    return BasicBlock::Create(F.getContext(), Name, &F);
  }

  /// Takes one warp from a stop to its next.
  void emitTurn(uint32_t Number, const CommonValues &Commons, Value *Warp, Value *Frame,
                const KnownWarp *Known) {
    const Stop &From = Stops[Number];
    BasicBlock *Resume = createBlock("resume"), *Latch = createBlock("warp.done");
    Value *IsHere = B.getTrue();
    if (KeepsStops && Number != 0)
      IsHere = B.CreateICmpEQ(B.CreateLoad(B.getInt32Ty(), Frame), B.getInt32(Number));
    B.CreateCondBr(IsHere, Resume, Latch);

    B.SetInsertPoint(Resume);
    for (Instruction *Live : From.Live) {
      Home &Where = Homes[Live];
      Type *T = Live->getType();
      Value *Kept = Known ? Known->valueOf(Live) : nullptr;
      if (!Kept)
        Kept = Where.Common
                   ? Commons.lookup(Live)
                   : B.CreateAlignedLoad(T, fieldAddress(B, Frame, Where.Slot), alignmentOf(T));
      B.CreateStore(Kept, Where.Current);
    }
    copyRegion(From, Warp, Frame, Latch, Known);
    B.SetInsertPoint(Latch);
  }

  void emitLoop(uint32_t Number, const CommonValues &Commons) {
    const Stop &From = Stops[Number];
    BasicBlock *Head = createBlock("warp");
    B.CreateBr(Head);
    B.SetInsertPoint(Head);
    PHINode *Warp = B.CreatePHI(B.getPtrTy(), 2), *Frame = B.CreatePHI(B.getPtrTy(), 2);
    B.CreateStore(B.getFalse(), IsLastWarp);
    emitTurn(Number, Commons, Warp, Frame, nullptr);

    BasicBlock *Latch = B.GetInsertBlock();
    for (auto [Phi, First, Step] :
         {std::tuple<PHINode *, Value *, size_t>(Warp, F.getArg(1), sizeof(abi::Warp)),
          {Frame, Frames, FrameSize}}) {
      Phi->addIncoming(First, From.Start);
      Phi->addIncoming(fieldAddress(B, Phi, Step), Latch);
    }
    BasicBlock *Done = createBlock("warps.done");
    Value *IsAtEnd = B.CreateICmpEQ(Warp->getIncomingValue(1), F.getArg(2));
    B.CreateCondBr(From.LastEdges.empty() ? IsAtEnd : B.CreateOr(IsAtEnd, read(IsLastWarp)), Done,
                   Head);
    B.SetInsertPoint(Done);
  }

  void copyRegion(const Stop &From, Value *Warp, Value *Frame, BasicBlock *Latch,
                  const KnownWarp *Known) {
    const BlockSet Region = Known ? regionOf(From, *Known) : From.Region;
    BasicBlock *Resume = B.GetInsertBlock();
    ValueToValueMapTy Copies;
    SmallVector<BasicBlock *> Blocks;
    for (BasicBlock *Block : Region)
      Copies[Block] = Blocks.emplace_back(CloneBasicBlock(Block, Copies, "", &F));
    Copies[F.getArg(1)] = Warp;
    for (auto [Local, Slot] : Locals) {
      if (Value *Copy = Copies.lookup(Local))
        cast<Instruction>(Copy)->eraseFromParent();
      Copies[Local] = fieldAddress(B, Frame, Slot);
    }
    B.CreateBr(Blocks.front());
    Resume->moveBefore(Blocks.front());

    for (auto [Block, Copy] : zip(Region, Blocks)) {
      for (PHINode &Phi : Copy->phis())
        Phi.removeIncomingValueIf([&](unsigned Index) {
          BasicBlock *Earlier = Phi.getIncomingBlock(Index);
          return !Region.contains(Earlier) || (Known && !Known->mayGo(*Earlier, *Block));
        });
      if (const Constant *Condition = Known ? Known->valueOf(Block->getTerminator()) : nullptr)
        ReplaceInstWithInst(
            &Copy->back(), BranchInst::Create(Copy->back().getSuccessor(Condition->isNullValue())));
      auto Reached = StopEnding.find(Block);
      if (Reached == StopEnding.end() && !isa<ReturnInst>(Copy->back()))
        continue;
      if (Reached != StopEnding.end())
        Copy->front().eraseFromParent();
      Copy->back().eraseFromParent();
      B.SetInsertPoint(Copy);
      emitArrival(From, Reached == StopEnding.end() ? Finished : Reached->second, Frame);
      B.CreateBr(Latch);
    }
    remapInstructionsInBlocks(Blocks, Copies);
    if (Known) {
      for (BasicBlock *Block : Region)
        for (Instruction &I : *Block)
          if (Constant *Folded = I.isTerminator() ? nullptr : Known->valueOf(&I))
            if (auto *Copy = dyn_cast_or_null<Instruction>(Copies.lookup(&I))) {
              Copy->replaceAllUsesWith(Folded);
              Copy->eraseFromParent();
            }
      return;
    }
    for (auto [Guard, Side] : From.LastEdges) {
      auto *Branch = cast<BranchInst>(cast<BasicBlock>(Copies[Guard])->getTerminator());
      B.SetInsertPoint(Branch);
      Value *IsTaken = Side ? B.CreateNot(Branch->getCondition()) : Branch->getCondition();
      Value *Lower = loadFixedField(B, B.getPtrTy(), Warp, offsetof(abi::Warp, Next));
      B.CreateStore(B.CreateAnd(IsTaken, B.CreateIsNull(Lower)), IsLastWarp);
    }
  }

  void emitArrival(const Stop &From, uint32_t Number, Value *Frame) {
    if (KeepsStops)
      B.CreateStore(B.getInt32(Number), Frame);
    if (Number == Finished)
      return;
    if (Stops[Number].IsBarrier)
      B.CreateStore(B.getInt32(Number), NextBarrier);
    else
      B.CreateStore(B.CreateOr(read(NextTurns), turnBit(Number)), NextTurns);
    for (Instruction *Live : Stops[Number].Live) {
      Home &Where = Homes[Live];
      if (!From.Region.contains(Live->getParent()))
        continue;
      if (Where.Common)
        B.CreateStore(read(Where.Current), Where.Common);
      else
        B.CreateAlignedStore(read(Where.Current), fieldAddress(B, Frame, Where.Slot),
                             alignmentOf(Live->getType()));
    }
  }

  uint32_t turnBit(uint32_t Number) const {
    size_t Bit = count_if(ArrayRef(Stops).take_front(Number), [](auto &S) { return !S.IsBarrier; });
    assert(Bit < 32 && "Interleaving.cpp limits the loops whose warps take turns");
    return 1U << Bit;
  }

  void emitDispatch(const Stop &From) {
    auto GoIf = [&](Value *Condition, const Stop &To) {
      BasicBlock *Otherwise = BasicBlock::Create(F.getContext(), "dispatch", &F);
      B.CreateCondBr(Condition, To.Start, Otherwise);
      B.SetInsertPoint(Otherwise);
    };
    for (auto [Number, To] : enumerate(Stops))
      if (!To.IsBarrier && (!From.IsBarrier || From.Region.contains(To.Before)))
        GoIf(B.CreateIsNotNull(B.CreateAnd(read(NextTurns), turnBit(Number))), To);
    for (auto [Number, To] : drop_begin(enumerate(Stops)))
      if (To.IsBarrier && (!From.IsBarrier || From.Region.contains(To.Before)))
        GoIf(B.CreateICmpEQ(read(NextBarrier), B.getInt32(Number)), To);
    B.CreateRetVoid();
  }

  /// Where a value is kept between stops, and within a region.
  struct Home {
    AllocaInst *Common = nullptr, *Current = nullptr;
    uint32_t Slot = 0;
  };
  static constexpr uint32_t Finished = UINT32_MAX;

  Function &F;
  IRBuilder<> B;
  const std::optional<abi::Dim3> Shape;
  std::vector<KnownWarp> Warps;                                     ///< Empty without a Shape.
  DenseMap<const BasicBlock *, unsigned> Depths;                    ///< In loops that hold no stop.
  DenseMap<const BasicBlock *, const BasicBlock *> LoopsRoundStops; ///< The outermost one's header.
  DenseSet<const Value *> Varying;
  SmallVector<Stop, 0> Stops;
  DenseMap<BasicBlock *, uint32_t> StopEnding;
  bool KeepsStops = false;

  MapVector<Instruction *, Home> Homes;
  MapVector<AllocaInst *, uint32_t> Locals;
  uint32_t FrameSize = 0;
  Align FrameAlignment;
  AllocaInst *Frames = nullptr, *NextBarrier = nullptr, *NextTurns = nullptr, *IsLastWarp = nullptr;
  SmallVector<AllocaInst *> Variables;
};

} // namespace

std::optional<WarpLoops> loopOverWarps(Function &Entry, Target &Cpu,
                                       std::optional<abi::Dim3> Block) {
  WarpLooper Looper(Entry, Block);
  if (count_if(instructions(Entry), isStop) > MaxStops || !Looper.analyze(Cpu))
    return std::nullopt;
  return Looper.transform(Cpu);
}

} // namespace waste
