// A GPU wants `#pragma unroll` to keep arrays in its 255 registers. A warp's worth of 16 numbers
// fills ours, and an array that stays in memory is still read a vector at a time. So a wide body
// gains nothing from being unrolled, and costs its size again in compile time and in the cache.
//
// Some loops are unrolled even unasked, as nvcc's are:
//
// - Those that index fragments of matrices, since products can be joined only if no memory lies
//   between them. A tile of sums counts as a fragment, for vectorize/Accumulators.cpp.
// - Short ones whose counter scales an index, as in a scan's tree. Each copy has a fixed stride.
// - Short ones that stay within a few words of memory, which vectorize/Runs.h then moves at once.
#include "rewriter/ir/Primitives.h"
#include "rewriter/lower/Steps.h"

#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/TargetParser/Triple.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace waste {
namespace {

/// What a checked access or a call weighs, in instructions of arithmetic.
constexpr uint64_t AccessWeight = 32;

/// The weight that a loop may be unrolled to, by what it has to gain.
enum Budget : uint16_t {
  ForBranches = 1500,
  ForRegisters = 3500, ///< It indexes a local array.
  /// One whose accesses differ in size, which cannot be interleaved by lane and would be gathered.
  AgainstGathers = 40000,
};

constexpr uint64_t ForFragments = 12000, ForStrides = 2500;

const AllocaInst *localBehind(const Value *Pointer) {
  return dyn_cast<AllocaInst>(getUnderlyingObject(Pointer, 0));
}

bool isProduct(const Instruction &I) { return primitiveCalledBy(I) == Primitive::Product; }

/// The local array in `sums[i][j] += x * y`.
const AllocaInst *tileUpdatedBy(Instruction &I) {
  constexpr uint64_t LeastBytes = 64, MostBytes = 512;
  Value *Old = nullptr, *New = nullptr;
  if (!match(&I,
             m_Store(m_c_FAdd(m_Load(m_Value(Old)), m_FMul(m_Value(), m_Value())), m_Value(New))) ||
      Old != New)
    return nullptr;
  const AllocaInst *Local = localBehind(New);
  const std::optional<TypeSize> Size =
      Local ? Local->getAllocationSize(I.getDataLayout()) : std::nullopt;
  return Size && *Size >= LeastBytes && *Size <= MostBytes ? Local : nullptr;
}

/// `(threadIdx.x + 1) * stride` and the like, where the stride doubles or halves with each turn.
bool scalesIndex(const Loop &L) {
  auto Scales = [&](Value *Stride, User *Use) {
    Value *Index = nullptr;
    return match(Use, m_c_Mul(m_Specific(Stride), m_Value(Index))) && L.isLoopInvariant(Index);
  };
  return any_of(L.getHeader()->phis(), [&](PHINode &Stride) {
    if (!any_of(Stride.incoming_values(), [&](Value *Next) {
          return match(Next, m_Shift(m_Specific(&Stride), m_ConstantInt()));
        }))
      return false;
    return any_of(Stride.users(), [&](User *Use) {
      return Scales(&Stride, Use) ||
             (cast<Instruction>(Use)->isShift() &&
              any_of(Use->users(), [&](User *Further) { return Scales(Use, Further); }));
    });
  });
}

bool isShort(const Loop &L) {
  constexpr size_t MostInstructions = 48;
  return L.getNumBlocks() == 1 && L.getHeader()->size() <= MostInstructions;
}

class UnrollLimiter {
public:
  UnrollLimiter(Function &F, ScalarEvolution &Counts, LoopInfo &Loops)
      : Counts(Counts), Loops(Loops) {
    for (Instruction &I : instructions(F)) {
      if (isProduct(I)) {
        noteFragments(*I.getParent());
      } else if (isa<LoadInst, StoreInst>(I)) {
        Type *Data = getLoadStoreType(&I)->getScalarType();
        noteAccess(getLoadStorePointerOperand(&I), F.getDataLayout().getTypeStoreSize(Data));
        if (const AllocaInst *Tile = tileUpdatedBy(I))
          Fragments.insert(Tile);
      } else if (auto *Move = dyn_cast<MemIntrinsic>(&I)) {
        noteAccess(Move->getRawDest(), wordOf(*Move).value());
        if (auto *Transfer = dyn_cast<MemTransferInst>(Move))
          noteAccess(Transfer->getRawSource(), wordOf(*Move).value());
      }
    }
  }

  struct Outcome {
    uint64_t Weight = 0;
    Budget Allowed = ForBranches;
  };

  /// Inner loops go first, as they do in the unroller.
  Outcome visit(Loop &L) {
    Outcome Body;
    for (Loop *Inner : L) {
      const Outcome Part = visit(*Inner);
      Body = {Body.Weight + Part.Weight, std::max(Body.Allowed, Part.Allowed)};
    }
    for (BasicBlock *Block : L.blocks())
      if (Loops.getLoopFor(Block) == &L)
        for (Instruction &I : *Block)
          add(I, Body);

    const uint64_t Turns = Counts.getSmallConstantMaxTripCount(&L);
    if (Turns != 0 && ((Turns * Body.Weight <= ForFragments && indexesFragments(L)) ||
                       (Turns * Body.Weight <= ForStrides && (scalesIndex(L) || walksRun(L))))) {
      MDNode *Full =
          MDNode::get(L.getHeader()->getContext(),
                      MDString::get(L.getHeader()->getContext(), "llvm.loop.unroll.full"));
      if (hasUnrollTransformation(&L) == TM_Unspecified)
        L.setLoopID(makePostTransformationMetadata(Full->getContext(), L.getLoopID(), {}, Full));
      return {Turns * Body.Weight, Body.Allowed};
    }
    if (Turns != 0 && Turns * Body.Weight <= Body.Allowed)
      return {Turns * Body.Weight, Body.Allowed};
    // The count may become known when the loop around this one is unrolled.
    if (!dependsOnOuterLoop(L))
      L.setLoopID(makePostTransformationMetadata(L.getHeader()->getContext(), L.getLoopID(),
                                                 {"llvm.loop.unroll."}, {}));
    return Body;
  }

private:
  bool walksRun(const Loop &L) const {
    constexpr uint64_t MostBytes = 64;
    return isShort(L) && any_of(*L.getHeader(), [&](Instruction &I) {
             Value *Pointer = getLoadStorePointerOperand(&I);
             if (!Pointer || localBehind(Pointer) || L.isLoopInvariant(Pointer))
               return false;
             const SCEV *Address = Counts.getSCEV(Pointer);
             const SCEV *First = Counts.SplitIntoInitAndPostInc(&L, Address).first;
             const SCEV *Moved =
                 isa<SCEVCouldNotCompute>(First) ? First : Counts.getMinusSCEV(Address, First);
             return !isa<SCEVCouldNotCompute>(Moved) &&
                    Counts.getUnsignedRangeMax(Moved).ult(MostBytes);
           });
  }

  bool dependsOnOuterLoop(const Loop &L) const {
    const SCEV *Count = Counts.getBackedgeTakenCount(&L);
    return L.getParentLoop() && !isa<SCEVConstant>(Count) &&
           (isa<SCEVCouldNotCompute>(Count) || !Counts.isLoopInvariant(Count, L.getParentLoop()));
  }

  template <class Function> static void forEachLocalAccess(const Instruction &I, Function Visit) {
    if (isa<LoadInst, StoreInst, MemIntrinsic>(I))
      for (Value *Operand : I.operands())
        if (const AllocaInst *Local =
                Operand->getType()->isPointerTy() ? localBehind(Operand) : nullptr)
          Visit(Local, Operand);
  }

  void noteFragments(const BasicBlock &WithProduct) {
    if (BlocksWithProducts.insert(&WithProduct).second)
      for (const Instruction &I : WithProduct)
        forEachLocalAccess(I, [&](const AllocaInst *Local, Value *) { Fragments.insert(Local); });
  }

  bool indexesFragments(const Loop &L) const {
    bool Found = false;
    for (const BasicBlock *Block : Fragments.empty() ? ArrayRef<BasicBlock *>() : L.getBlocks())
      for (const Instruction &I : *Block)
        forEachLocalAccess(I, [&](const AllocaInst *Local, Value *Pointer) {
          Found |= Fragments.contains(Local) &&
                   SCEVExprContains(Counts.getSCEV(Pointer), [&](const SCEV *Part) {
                     const auto *Counter = dyn_cast<SCEVAddRecExpr>(Part);
                     return Counter && Counter->getLoop() == &L;
                   });
        });
    return Found;
  }

  void noteAccess(const Value *Pointer, uint64_t Size) {
    if (const AllocaInst *Local = localBehind(Pointer))
      if (uint64_t &Common = AccessSizes.try_emplace(Local, Size).first->second; Common != Size)
        Common = 0;
  }

  /// Whether I depends only on counters, and so becomes a constant in each copy.
  bool folds(Instruction &I) {
    if (isa<PHINode>(I)) {
      const auto *Counter =
          Counts.isSCEVable(I.getType()) ? dyn_cast<SCEVAddRecExpr>(Counts.getSCEV(&I)) : nullptr;
      return Counter && all_of(Counter->operands(), IsaPred<SCEVConstant>);
    }
    return isa<BinaryOperator, CastInst, CmpInst, SelectInst>(I) &&
           all_of(I.operands(), [&](Value *V) { return isa<Constant>(V) || Folded.contains(V); });
  }

  void add(Instruction &I, Outcome &Body) {
    if (folds(I))
      Folded.insert(&I);
    if (Folded.contains(&I) || isa<PHINode, GetElementPtrInst>(I) || I.isTerminator() ||
        I.isLifetimeStartOrEnd() || primitiveCalledBy(I) == Primitive::ProductWord)
      return;
    bool IsLocal = false;
    forEachLocalAccess(I, [&](const AllocaInst *Local, Value *) {
      IsLocal = true;
      Body.Allowed =
          std::max(Body.Allowed, AccessSizes.lookup(Local) ? ForRegisters : AgainstGathers);
    });
    Body.Weight += !IsLocal && I.mayReadOrWriteMemory() ? AccessWeight : 1;
  }

  ScalarEvolution &Counts;
  LoopInfo &Loops;
  DenseSet<const Value *> Folded, Fragments, BlocksWithProducts;
  DenseMap<const AllocaInst *, uint64_t> AccessSizes; ///< 0 where they differ.
};

} // namespace

void limitUnrolling(Function &F) {
  DominatorTree Dominators(F);
  LoopInfo Loops(Dominators);
  if (none_of(Loops.getLoopsInPreorder(),
              [](const Loop *L) {
                return hasUnrollTransformation(L) == TM_ForcedByUser || isShort(*L) ||
                       scalesIndex(*L);
              }) &&
      none_of(instructions(F), [](Instruction &I) { return isProduct(I) || tileUpdatedBy(I); }))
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
