// Most blocks of most kernels never meet an edge: their guards hold for every thread, their clamps
// cut nothing, and their accesses are in bounds.
//
//   if (x > 0 && x < n - 1)                        for all x of this block,
//     out[x] = in[x - 1] + in[min(x + 1, n)];      out[x] = in[x - 1] + in[x + 1], unchecked
//
// We walk the blocks of code that every thread would then run. At each guard we guess that the side
// with the work is taken, and at each access that it is valid. Intervals turns every guess into a
// test that is made once, as a block starts. A block that fails runs the general code, which finds
// and reports any fault, so a wrong guess costs only time.
#include "rewriter/vectorize/Interior.h"

#include "rewriter/ir/Primitives.h"
#include "rewriter/ir/RuntimeCalls.h"
#include "rewriter/lower/Access.h"
#include "rewriter/lower/Costs.h"
#include "rewriter/vectorize/BlockShape.h"
#include "rewriter/vectorize/Intervals.h"
#include "rewriter/vectorize/Linearization.h"

#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/InstSimplifyFolder.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace waste {
namespace {

/// The second version doubles the time to compile a kernel, so a larger one is not even tried.
constexpr unsigned MaxInstructions = 1200;

class InteriorAssumer {
public:
  InteriorAssumer(KernelCopy &Kernel, Function &Body, Function &Test)
      : Kernel(Kernel), Body(Body), Dominators(Body), PostDominators(Body), Loops(Dominators),
        B(BasicBlock::Create(Test.getContext(), "entry", &Test),
          InstSimplifyFolder(Body.getDataLayout())),
        Block(Test.getArg(0)), Bounds(Kernel, Loops, B) {}

  std::optional<InteriorTest> run(unsigned RowWidth, std::optional<abi::Dim3> Shape) {
    if (Shape)
      needShape(*Shape);
    else
      assumeFullWarps(RowWidth);
    SmallPtrSet<BasicBlock *, 16> Seen;
    for (BasicBlock *Next = &Body.getEntryBlock(); Next && Seen.insert(Next).second;)
      Next = visit(*Next);
    if (!trade().pays())
      return std::nullopt;
    for (auto &[Base, Reach] : Reaches)
      needWindow(*Base, Reach);
    if (Needs.contains(B.getFalse()))
      return std::nullopt;
    return InteriorTest{B.GetInsertBlock()->getParent(), B.GetInsertBlock(),
                        B.CreateAnd(Needs.getArrayRef())};
  }

private:
  /// The bytes that the accesses from one base pointer cover.
  struct Reach {
    Value *Low, *End;
    Align Alignment;
    SmallVector<Access, 2> Accesses{};
  };

  void need(Value *Condition, std::initializer_list<const Interval *> Between = {}) {
    Needs.insert(Condition);
    for (const Interval *Each : Between)
      Needs.insert(Each->Needs.begin(), Each->Needs.end());
  }

  uint64_t runsOf(const Instruction &I) const {
    return cost::runsAtDepth(Loops.getLoopDepth(I.getParent()));
  }

  void countGain(const Instruction &I, cost::Time Each = cost::Guard) { Saved += Each * runsOf(I); }

  cost::Trade trade() const {
    // Its slow paths are few, so each instruction adds about as much as any other.
    cost::Trade Version{.Size = Body.getInstructionCount()};
    uint64_t OfMasks = 0; // Those of full warps are constants.
    for (Instruction &I : instructions(Body)) {
      const uint64_t OfAccess = cost::RowAccess + (isInBounds(I) ? 0 : cost::Check);
      Version.After += runsOf(I) * std::min(cost::sizeOf(I), OfAccess);
      if (isa<StoreInst>(I) || (I.isTerminator() && I.getNumSuccessors() > 1))
        OfMasks += runsOf(I) * cost::Arithmetic;
    }
    Version.Before = Version.After + (Saved ? Saved + OfMasks : 0);
    return Version;
  }

  void needShape(abi::Dim3 Shape) {
    for (auto [Axis, Size] : enumerate(std::array{Shape.X, Shape.Y, Shape.Z}))
      need(B.CreateICmpEQ(Bounds.registerValue(BlockDim + Axis), B.getInt64(Size)));
    Bounds.assumeBlock(Shape);
    for (Instruction &I : instructions(Body))
      if (primitiveCalledBy(I) == Primitive::Barrier)
        countGain(I, cost::Turn);
  }

  void assumeFullWarps(unsigned RowWidth) {
    Value *Width = Bounds.registerValue(BlockDim);
    Value *Rows =
        B.CreateMul(Bounds.registerValue(BlockDim + 1), Bounds.registerValue(BlockDim + 2));
    bool IsWide = RowWidth == abi::WarpSize;
    need(IsWide ? B.CreateIsNull(B.CreateAnd(Width, RowWidth - 1))
                : B.CreateICmpEQ(Width, B.getInt64(RowWidth)));
    need(B.CreateIsNull(B.CreateAnd(Rows, abi::WarpSize / RowWidth - 1)));
    for (Instruction &I : instructions(Body))
      if (primitiveCalledBy(I) == Primitive::Register && primitiveIndex(I) == BlockDim) {
        Value *Known =
            IsWide ? IRBuilder<>(I.getNextNode()).CreateAnd(&I, -RowWidth) : B.getInt32(RowWidth);
        I.replaceUsesWithIf(Known, [&](Use &U) { return U.getUser() != Known; });
      }
  }

  /// Returns the next block that all threads run.
  BasicBlock *visit(BasicBlock &Code) {
    for (Instruction &I : Code)
      if (std::optional<Access> Found = Access::of(I))
        Found->Object ? assumeInObject(*Found) : assumeInAllocation(*Found);
      else if (auto *Clamp = dyn_cast<MinMaxIntrinsic>(&I))
        assumeUnclamped(*Clamp);
      else if (auto *Choice = dyn_cast<SelectInst>(&I))
        assumeUnclamped(*Choice);
      else if (I.getOpcode() == Instruction::SDiv || I.getOpcode() == Instruction::SRem)
        assumeUnsigned(I);
      else if (primitiveCalledBy(I) == Primitive::Shuffle)
        countGain(I);

    auto *Branch = dyn_cast<BranchInst>(Code.getTerminator());
    const Loop *Around = Loops.getLoopFor(&Code);
    if (Branch && Branch->isConditional() && !(Around && Around->isLoopExiting(&Code))) {
      bool WorksIfTrue = workBehind(*Branch, 0) >= workBehind(*Branch, 1);
      BasicBlock *Work = Branch->getSuccessor(WorksIfTrue ? 0 : 1);
      bool GuardsLoop =
          Work->getSingleSuccessor() && Loops.isLoopHeader(Work->getSingleSuccessor());
      if (assume(Branch->getCondition(), WorksIfTrue, GuardsLoop))
        return Work;
    }
    return PostDominators.getNode(&Code)->getIDom()->getBlock();
  }

  size_t workBehind(BranchInst &Branch, unsigned Side) const {
    size_t Count = 0;
    if (BasicBlock *Start = Branch.getSuccessor(Side); Start->getSinglePredecessor())
      for (const DomTreeNode *Node : depth_first(Dominators.getNode(Start)))
        Count += Node->getBlock()->size();
    return Count;
  }

  /// Returns whether the whole of Condition is now known. Parts of it may be so in any case.
  bool assume(Value *Condition, bool Holds, bool GuardsLoop = false) {
    Value *Left = nullptr, *Right = nullptr;
    if (match(Condition, m_Not(m_Value(Left))))
      return assume(Left, !Holds, GuardsLoop);
    if (Holds ? match(Condition, m_LogicalAnd(m_Value(Left), m_Value(Right)))
              : match(Condition, m_LogicalOr(m_Value(Left), m_Value(Right)))) {
      bool KnowsLeft = assume(Left, Holds, GuardsLoop);
      return assume(Right, Holds, GuardsLoop) && KnowsLeft;
    }
    auto *Compare = dyn_cast<ICmpInst>(Condition);
    if (!Compare)
      return Condition == B.getInt1(Holds);
    if (!assumeOrder(Holds ? Compare->getPredicate() : Compare->getInversePredicate(),
                     Compare->getOperand(0), Compare->getOperand(1), GuardsLoop))
      return false;
    Compare->replaceAllUsesWith(B.getInt1(Holds));
    countGain(*Compare);
    return true;
  }

  bool assumeOrder(CmpInst::Predicate Order, Value *Left, Value *Right, bool GuardsLoop = false) {
    if (ICmpInst::isGT(Order) || ICmpInst::isGE(Order))
      return assumeOrder(CmpInst::getSwappedPredicate(Order), Right, Left, GuardsLoop);
    bool IsSigned = !CmpInst::isUnsigned(Order);
    std::optional<Interval> X = Bounds.exactly(Left, IsSigned), Y = Bounds.exactly(Right, IsSigned);
    if (!X || !Y || Order == CmpInst::ICMP_EQ)
      return false;
    // `threadIdx.x < 32` divides every block, and `i < 10` holds only in the first.
    constexpr unsigned FewBits = 6;
    uint8_t Sources = X->Sources | Y->Sources;
    bool IsLikely = (Sources & FromBlock) || ((Sources & FromCounter) && (Sources & FromParameter));
    if (Order != CmpInst::ICMP_NE && Y->Sources == 0 && Y->Bits <= FewBits)
      IsLikely = false;
    if (!IsLikely && !(GuardsLoop && !(Sources & FromThread)))
      return false;
    if (Order == CmpInst::ICMP_NE)
      need(B.CreateOr(B.CreateICmpSLT(X->High, Y->Low), B.CreateICmpSLT(Y->High, X->Low)),
           {&*X, &*Y});
    else
      need(B.CreateICmp(ICmpInst::isLT(Order) ? CmpInst::ICMP_SLT : CmpInst::ICMP_SLE, X->High,
                        Y->Low),
           {&*X, &*Y});
    return true;
  }

  /// Whether Index is a thread's position in the grid, and Edge is a fixed place.
  bool isClampedTo(Value *Index, Value *Edge) {
    std::optional<Interval> X = Bounds.of(Index), Y = Bounds.of(Edge);
    return X && Y && (X->Sources & FromBlock) && (X->Sources & FromThread) &&
           !(Y->Sources & (FromBlock | FromThread));
  }

  void assumeUnclamped(MinMaxIntrinsic &Clamp) {
    for (unsigned Side : {0, 1}) {
      Value *Index = Clamp.getOperand(Side), *Edge = Clamp.getOperand(1 - Side);
      if (isClampedTo(Index, Edge) &&
          assumeOrder(CmpInst::getNonStrictPredicate(Clamp.getPredicate()), Index, Edge)) {
        Clamp.replaceAllUsesWith(Index);
        countGain(Clamp);
      }
    }
  }

  void assumeUnclamped(SelectInst &Choice) {
    for (bool Holds : {true, false})
      if (isClampedTo(Choice.getOperand(Holds ? 1 : 2), Choice.getOperand(Holds ? 2 : 1)))
        assume(Choice.getCondition(), Holds);
    if (auto *Known = dyn_cast<ConstantInt>(Choice.getCondition()))
      Choice.replaceAllUsesWith(Choice.getOperand(Known->isOne() ? 1 : 2));
  }

  /// As a shift and a mask, `i / 32` is the same along a row and `i % 32` counts its lanes.
  void assumeUnsigned(Instruction &Division) {
    const APInt *Divisor = nullptr;
    Value *Dividend = Division.getOperand(0);
    std::optional<Interval> X = Bounds.exactly(Dividend, true);
    if (!X || !(X->Sources & FromThread) || !match(Division.getOperand(1), m_Power2(Divisor)) ||
        Divisor->isNegative())
      return;
    need(B.CreateIsNotNeg(X->Low), {&*X});
    IRBuilder<> InBody(&Division);
    Division.replaceAllUsesWith(Division.getOpcode() == Instruction::SDiv
                                    ? InBody.CreateLShr(Dividend, Divisor->logBase2())
                                    : InBody.CreateAnd(Dividend, *Divisor - 1));
    countGain(Division, cost::Gather);
  }

  Value *sizeOf(Value &Object) {
    if (auto *Local = dyn_cast<AllocaInst>(&Object))
      return B.getInt64(localSizeOf(*Local));
    const SharedSlot &Slot = Kernel.sharedSlot(Object);
    return Slot.IsDynamic ? Bounds.registerValue(Facts + unsigned{abi::DynamicSharedSize})
                          : B.getInt64(Slot.Size);
  }

  void assumeInObject(const Access &A) {
    if (isa<Argument>(A.Object) || isa<Constant>(A.Address) ||
        computeKnownBits(A.Address, Body.getDataLayout()).countMinTrailingZeros() <
            Log2(A.Required))
      return;
    std::optional<Interval> Offset = Bounds.exactly(A.Address, false);
    if (!Offset)
      return;
    Value *Fits = B.CreateICmpSLE(Offset->High, B.CreateSub(sizeOf(*A.Object), B.getInt64(A.Size)));
    if (Fits == B.getFalse())
      return;
    need(Fits, {&*Offset});
    markInBounds(*A.Operation, 0);
    countGain(*A.Operation, cost::Check);
  }

  void assumeInAllocation(const Access &A) {
    std::optional<PointerInterval> Address = Bounds.ofPointer(A.Address);
    if (!Address || Address->Alignment < A.Required)
      return;
    const Interval &Offset = Address->Offset;
    Value *End = B.CreateAdd(Offset.High, B.getInt64(A.Size));
    need(B.CreateICmpSGT(End, Offset.High), {&Offset});
    auto [Found, IsNew] = Reaches.insert({Address->Base, {Offset.Low, End, A.Required}});
    Reach &All = Found->second;
    if (!IsNew) {
      All.Low = B.CreateBinaryIntrinsic(Intrinsic::smin, All.Low, Offset.Low);
      All.End = B.CreateBinaryIntrinsic(Intrinsic::smax, All.End, End);
      All.Alignment = std::max(All.Alignment, A.Required);
    }
    All.Accesses.push_back(A);
    countGain(*A.Operation, cost::Check);
  }

  /// Only this test fills a window with no span, so it stays as it is while the block runs.
  void needWindow(Value &Base, const Reach &All) {
    abi::Site Description{};
    Description.Size = 1;
    Description.Kind = All.Accesses.front().Kind;
    if (any_of(All.Accesses, [&](const Access &A) { return A.Kind != Description.Kind; }))
      Description.Kind = abi::AccessKind::Write;
    Description.Window = Kernel.windowFor(&Base, Description);
    for (const Access &A : All.Accesses)
      markInBounds(*A.Operation, Description.Window);

    Value *Window = windowAddress(B, Block, Description.Window);
    auto Field = [&](size_t Offset) { return loadField(B, B.getInt64Ty(), Window, Offset); };
    Value *Address = B.CreatePtrToInt(Bounds.fixedValueOf(&Base), B.getInt64Ty());
    Value *Lowest = B.CreateAdd(Address, All.Low);
    emitFastOrSlow(
        B, B.CreateIsNotNull(Field(offsetof(abi::Window, Limit))), [] { return nullptr; },
        [&]() -> Value * {
          WASTE_CALL(B, __wasteOpenWindow, Kernel.site(*All.Accesses[0].Operation, Description),
                     Lowest);
          return nullptr;
        });
    Value *Begin = Field(offsetof(abi::Window, Begin)),
          *Limit = Field(offsetof(abi::Window, Limit));
    Value *Skipped = B.CreateSub(Lowest, Begin);
    need(B.CreateICmpULT(Skipped, Limit));
    need(B.CreateICmpULT(B.CreateSub(All.End, All.Low), B.CreateSub(Limit, Skipped)));
    need(B.CreateIsNull(B.CreateAnd(Address, All.Alignment.value() - 1)));
  }

  KernelCopy &Kernel;
  Function &Body;
  DominatorTree Dominators;
  PostDominatorTree PostDominators;
  LoopInfo Loops;
  IRBuilder<InstSimplifyFolder> B;
  Value *Block;
  Intervals Bounds;
  SetVector<Value *> Needs;
  MapVector<Value *, Reach> Reaches;
  uint64_t Saved = 0;
};

Value *areInOrder(IRBuilderBase &B, unsigned WarpCount) {
  Value *Warps = B.GetInsertBlock()->getParent()->getArg(1), *Misplaced = B.getInt32(0);
  for (unsigned Number = 1; Number < WarpCount; ++Number) {
    const size_t Field = Number * sizeof(abi::Warp) + offsetof(abi::Warp, Index);
    Misplaced =
        B.CreateOr(B.CreateXor(loadField(B, B.getInt32Ty(), Warps, Field), Number), Misplaced);
  }
  return B.CreateIsNull(Misplaced);
}

} // namespace

std::optional<InteriorTest> assumeInterior(KernelCopy &Kernel, Function &Body, unsigned RowWidth,
                                           std::optional<abi::Dim3> Shape) {
  if (Body.getInstructionCount() > MaxInstructions)
    return std::nullopt;
  if (Shape) {
    assumeBlock(Body, *Shape, Kernel.program().Cpu);
    canonicalizeControlFlow(Body, Kernel.program().Cpu);
  }
  Function *Entry = Kernel.declareEntry("choose" + Twine(RowWidth));
  std::optional<InteriorTest> Test = InteriorAssumer(Kernel, Body, *Entry).run(RowWidth, Shape);
  if (Test)
    Kernel.program().Cpu.runPasses(Body, "instsimplify,simplifycfg<no-speculate-blocks>,adce");
  else
    Entry->eraseFromParent();
  return Test;
}

EngineCode chooseByBlock(const InteriorTest &Test, const EngineCode &Interior,
                         const EngineCode &General, Target &Cpu) {
  assert(runsWholeBlocks(Interior) && runsWholeBlocks(General) && "the test runs once a block");
  IRBuilder<> B(Test.End);
  SmallVector<Value *> Arguments(make_pointer_range(Test.Entry->args()));
  auto Run = [&](const EngineCode &Code) -> Value * {
    B.CreateCall(Code.Entry, Arguments)->setTailCall();
    return nullptr;
  };
  // Another shape may have fewer warps to look at.
  Value *Passes = emitFastOrSlow(
      B, Test.Passes, [&] { return areInOrder(B, Test.WarpsInOrder); },
      [&] { return B.getFalse(); });
  emitFastOrSlow(B, Passes, [&] { return Run(Interior); }, [&] { return Run(General); });
  B.CreateRetVoid();
  Cpu.runPasses(*Test.Entry,
                "adce,early-cse,instcombine<no-verify-fixpoint>,early-cse,simplifycfg");
  return {Test.Entry, General.RowWidth, General.Flags | Interior.Flags,
          std::max(General.WarpFrameSize, Interior.WarpFrameSize)};
}

} // namespace waste
