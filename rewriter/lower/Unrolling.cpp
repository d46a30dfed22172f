// A GPU wants `#pragma unroll` to keep arrays in its 255 registers. A warp's worth of 16 numbers
// fills ours, and an array that stays in memory is still read a vector at a time. So a wide body
// gains little from being unrolled, and costs its size again in compile time and in the cache.
//
// Each loop with a known count is a trade (Costs.h), asked for or not. What it saves is found by
// following its counters, which become constants, to the instructions that gain by that:
//
//   an index into a local array      the array goes to registers, and all accesses to it are saved
//   an address that barely moves     the turns' accesses join into one (vectorize/Runs.h)
//   a stride that doubles or halves  the guards, shuffles and checks of a tree become fixed
#include "rewriter/ir/Primitives.h"
#include "rewriter/lower/Costs.h"
#include "rewriter/lower/Steps.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace waste {
namespace {

using ValueSet = DenseSet<const Value *>;

const AllocaInst *localBehind(const Value *Pointer) {
  return dyn_cast<AllocaInst>(getUnderlyingObject(Pointer, 0));
}

void forEachLocalAccess(const Instruction &I,
                        function_ref<void(const AllocaInst *, Value *)> Visit) {
  if (isa<LoadInst, StoreInst, MemIntrinsic>(I))
    for (Value *Operand : I.operands())
      if (const AllocaInst *Local =
              Operand->getType()->isPointerTy() ? localBehind(Operand) : nullptr)
        Visit(Local, Operand);
}

bool isProduct(const Instruction &I) { return primitiveCalledBy(I) == Primitive::Product; }

bool onlyComputes(const Instruction &I) {
  return isa<BinaryOperator, CastInst, CmpInst, SelectInst, GetElementPtrInst>(I);
}

/// What follows from some phis of a loop's header, within one turn.
ValueSet dependentsOf(const Loop &L, function_ref<bool(PHINode &)> IsSource) {
  ValueSet Found;
  SmallVector<Value *> Pending(
      make_pointer_range(make_filter_range(L.getHeader()->phis(), IsSource)));
  while (!Pending.empty())
    if (Value *Next = Pending.pop_back_val(); Found.insert(Next).second)
      copy_if(Next->users(), std::back_inserter(Pending), [&](User *Each) {
        return onlyComputes(*cast<Instruction>(Each)) && L.contains(cast<Instruction>(Each));
      });
  return Found;
}

struct LocalArray {
  uint64_t Accesses = 0, AccessSize = 0;
  bool HasMixedSizes = false; ///< Then it cannot be interleaved by lane, and is gathered.
  bool FeedsProduct = false;  ///< Products are joined only if no memory lies between them.
  bool MayStay = false;       ///< In memory, even if all loops are unrolled.

  /// The time that each access saves if the array goes.
  uint64_t saving(bool IsAsked) const {
    if (FeedsProduct)
      return cost::LoneProduct;
    if (MayStay && !IsAsked)
      return 0;
    return HasMixedSizes ? cost::Gather : cost::LocalAccess;
  }
};

class UnrollLimiter {
public:
  UnrollLimiter(Function &F, ScalarEvolution &Counts, LoopInfo &Loops)
      : Counts(Counts), Loops(Loops) {
    for (BasicBlock *Block : ReversePostOrderTraversal(&F)) {
      const bool HasProduct = any_of(*Block, isProduct);
      for (Instruction &I : *Block) {
        if (folds(I))
          Folded.insert(&I);
        forEachLocalAccess(I, [&](const AllocaInst *Local, Value *Pointer) {
          noteAccess(I, *Local, Pointer, HasProduct);
        });
      }
    }
  }

  /// Returns the size that the loop will have. Inner loops go first, as they do in the unroller.
  uint64_t visit(Loop &L) {
    uint64_t Size = 0;
    for (Loop *Inner : L)
      Size += visit(*Inner);
    for (BasicBlock *Block : L.blocks())
      if (Loops.getLoopFor(Block) == &L)
        for (Instruction &I : *Block)
          Size += sizeOf(I);

    LLVMContext &Context = L.getHeader()->getContext();
    const TransformationMode Request = hasUnrollTransformation(&L);
    const bool IsAsked = Request == TM_ForcedByUser;
    if (const uint64_t Turns = Counts.getSmallConstantMaxTripCount(&L);
        Turns != 0 && cost::mayPay(Turns * Size)) {
      cost::Trade Unrolling = timeOfTurn(L, IsAsked);
      Unrolling.Size = Turns * Size;
      if (Request == TM_Unspecified && Unrolling.pays()) {
        MDNode *Full = MDNode::get(Context, MDString::get(Context, "llvm.loop.unroll.full"));
        L.setLoopID(makePostTransformationMetadata(Context, L.getLoopID(), {}, Full));
      }
      // LLVM may unroll a small loop unasked.
      if (Unrolling.pays(/*IsAsked=*/true) && (IsAsked || Request == TM_Unspecified))
        return Unrolling.Size;
    }
    // The count may become known when the loop around this one is unrolled.
    if (IsAsked && !dependsOnOuterLoop(L))
      L.setLoopID(
          makePostTransformationMetadata(Context, L.getLoopID(), {"llvm.loop.unroll."}, {}));
    return Size;
  }

private:
  /// As the loop is, and unrolled.
  cost::Trade timeOfTurn(const Loop &L, bool IsAsked) {
    const ValueSet Counted = dependentsOf(L, [&](PHINode &Phi) { return Folded.contains(&Phi); });
    const ValueSet Scaled = dependentsOf(L, [&](PHINode &Phi) {
      return Folded.contains(&Phi) && !isa<SCEVAddRecExpr>(Counts.getSCEV(&Phi));
    });
    cost::Trade Turn;
    SmallPtrSet<const AllocaInst *, 8> Indexed;
    for (BasicBlock *Block : L.blocks())
      for (Instruction &I : *Block) {
        forEachLocalAccess(I, [&](const AllocaInst *Local, Value *Pointer) {
          if (Counted.contains(Pointer) && Indexed.insert(Local).second)
            Turn.Before += Arrays[Local].Accesses * Arrays[Local].saving(IsAsked);
        });
        const bool IsFixed = any_of(I.operands(), [&](Value *V) { return Scaled.contains(V); });
        if (sizeOf(I) <= 1) {
          Turn += {sizeOf(I) + (isa<BranchInst>(I) && IsFixed ? cost::Guard : 0), sizeOf(I)};
          continue;
        }
        constexpr uint64_t Whole = cost::RowAccess + cost::Check;
        Turn += {Whole, joinsRun(L, I) ? cost::Arithmetic : IsFixed ? cost::RowAccess : Whole};
      }
    return Turn;
  }

  bool joinsRun(const Loop &L, Instruction &I) const {
    Value *Pointer = getLoadStorePointerOperand(&I);
    if (!Pointer || !L.isInnermost() || L.getNumBlocks() != 1 || L.isLoopInvariant(Pointer))
      return false;
    const SCEV *Address = Counts.getSCEV(Pointer);
    const SCEV *First = Counts.SplitIntoInitAndPostInc(&L, Address).first;
    const SCEV *Moved =
        isa<SCEVCouldNotCompute>(First) ? First : Counts.getMinusSCEV(Address, First);
    return !isa<SCEVCouldNotCompute>(Moved) &&
           Counts.getUnsignedRangeMax(Moved).ult(cost::MaxRunBytes);
  }

  bool dependsOnOuterLoop(const Loop &L) const {
    const SCEV *Count = Counts.getBackedgeTakenCount(&L);
    return L.getParentLoop() && !isa<SCEVConstant>(Count) &&
           (isa<SCEVCouldNotCompute>(Count) || !Counts.isLoopInvariant(Count, L.getParentLoop()));
  }

  void noteAccess(Instruction &I, const AllocaInst &Local, Value *Pointer, bool HasProduct) {
    const DataLayout &Layout = I.getDataLayout();
    auto *Move = dyn_cast<MemIntrinsic>(&I);
    const uint64_t Size = Move ? wordOf(*Move).value()
                               : Layout.getTypeStoreSize(getLoadStoreType(&I)->getScalarType());
    const std::optional<TypeSize> Whole = Local.getAllocationSize(Layout);
    LocalArray &Array = Arrays[&Local];
    Array.HasMixedSizes |= Array.Accesses++ != 0 && Array.AccessSize != Size;
    Array.AccessSize = Size;
    Array.FeedsProduct |= HasProduct;
    Array.MayStay |= !isFixed(Pointer) || !Whole || *Whole > cost::MaxTileBytes;
  }

  bool isFixed(const Value *V) const { return isa<Constant, AllocaInst>(V) || Folded.contains(V); }

  /// Whether I depends only on counters, and so becomes a constant in each copy.
  bool folds(Instruction &I) const {
    auto *Phi = dyn_cast<PHINode>(&I);
    if (!Phi)
      return onlyComputes(I) && all_of(I.operands(), [&](Value *V) { return isFixed(V); });
    auto IsStep = [&](Value *Next) {
      const auto *Step = dyn_cast<BinaryOperator>(Next);
      return Step && Step->getOperand(0) == Phi && isFixed(Step->getOperand(1));
    };
    constexpr unsigned MostTurns = 4096;
    return Loops.isLoopHeader(I.getParent()) && I.getType()->isIntegerTy() &&
           count_if(Phi->incoming_values(), IsStep) == 1 &&
           all_of(Phi->incoming_values(), [&](Value *V) { return isFixed(V) || IsStep(V); }) &&
           Counts.getSmallConstantMaxTripCount(Loops.getLoopFor(I.getParent())) - 1 < MostTurns;
  }

  uint64_t sizeOf(const Instruction &I) const {
    if (Folded.contains(&I) || primitiveCalledBy(I) == Primitive::ProductWord)
      return 0;
    bool IsLocal = false;
    forEachLocalAccess(I, [&](const AllocaInst *, Value *) { IsLocal = true; });
    return IsLocal ? 1 : cost::sizeOf(I);
  }

  ScalarEvolution &Counts;
  LoopInfo &Loops;
  ValueSet Folded;
  DenseMap<const AllocaInst *, LocalArray> Arrays;
};

} // namespace

void limitUnrolling(Function &F) {
  DominatorTree Dominators(F);
  LoopInfo Loops(Dominators);
  if (Loops.empty())
    return;
  const TargetLibraryInfoImpl Library{Triple(F.getParent()->getTargetTriple())};
  TargetLibraryInfo Calls(Library);
  AssumptionCache Assumptions(F);
  ScalarEvolution Counts(F, Calls, Assumptions, Dominators, Loops);
  UnrollLimiter Limiter(F, Counts, Loops);
  for (Loop *L : Loops)
    Limiter.visit(*L);
}

} // namespace waste
