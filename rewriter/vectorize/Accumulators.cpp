// A tuned kernel has a tile of 64 sums for each thread. For a warp those fill the CPU's registers
// four times over, so each step of each sum would be a load and a store, and a copy at each
// barrier. Instead the sums get a local array, and each takes all its steps of a turn at once:
//
//   s += a0 * b0;  t += a0 * c0;         x = sums[0];  x += a0 * b0;  x += a1 * b1;  sums[0] = x;
//   s += a1 * b1;  t += a1 * c1;   =>    x = sums[1];  x += a0 * c0;  x += a1 * c1;  sums[1] = x;
//
// The steps of a sum keep their order, so results do not change. A loop whose sums take only one
// step a turn is unrolled first.
#include "rewriter/vectorize/Accumulators.h"

#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"
#include "llvm/Transforms/Utils/UnrollLoop.h"

using namespace llvm;

namespace waste {
namespace {

constexpr StringLiteral AccumulatorsMark = "waste.accumulators";
/// A warp's worth of this many floats fills the registers of the widest CPU.
constexpr size_t FewestSums = 16;
/// With this many steps for each load and store, the arithmetic is what takes the time.
constexpr unsigned WantedSteps = 4;
constexpr size_t MaxUnrolledInstructions = 800;

/// A phi of a loop's header, and the steps that lead from it to its next value.
struct Sum {
  PHINode *Start;
  SmallVector<Instruction *, 8> Steps{};
};

/// The one user of V within L, if there is just one.
Instruction *soleUserIn(const Loop &L, Value &V) {
  return find_singleton<Instruction>(V.users(), [&](User *U, bool) {
    return L.contains(cast<Instruction>(U)) ? cast<Instruction>(U) : nullptr;
  });
}

std::optional<Sum> sumOf(const Loop &L, const LoopInfo &Loops, PHINode &Phi) {
  Sum Found{&Phi};
  for (Instruction *Last = &Phi; Phi.getType()->isFloatingPointTy();) {
    Instruction *Next = soleUserIn(L, *Last);
    if (Next == &Phi && Last != &Phi)
      return Found;
    const auto *Call = dyn_cast_or_null<IntrinsicInst>(Next);
    const bool IsStep =
        Call ? Call->getIntrinsicID() == Intrinsic::fma && Call->getArgOperand(2) == Last
             : Next && Next->getOpcode() == Instruction::FAdd;
    if (!IsStep || !Last->hasOneUse() || Loops.getLoopFor(Next->getParent()) != &L ||
        (Last != &Phi && Next->getParent() != Last->getParent()))
      break;
    Found.Steps.push_back(Last = Next);
  }
  return std::nullopt;
}

/// Those of one type.
SmallVector<Sum, 0> sumsOf(const Loop &L, const LoopInfo &Loops) {
  SmallVector<Sum, 0> Sums;
  if (L.getExitingBlock() != L.getLoopLatch())
    return Sums;
  for (PHINode &Phi : L.getHeader()->phis())
    if (std::optional<Sum> Found = sumOf(L, Loops, Phi);
        Found && (Sums.empty() || Phi.getType() == Sums[0].Start->getType()))
      Sums.push_back(std::move(*Found));
  return Sums;
}

void replaceByLoad(PHINode &Phi, BasicBlock::iterator Place, Value *Home) {
  Phi.replaceAllUsesWith(IRBuilder<>(&*Place).CreateLoad(Phi.getType(), Home));
  Phi.eraseFromParent();
}

void place(const Sum &Each, const Loop *Around, Value *Home) {
  Instruction *Last = Each.Steps.back();
  for (Instruction *Step : drop_end(Each.Steps))
    Step->moveBefore(Last);

  PHINode *Phi = Each.Start;
  Value *Initial = Phi->getIncomingValueForBlock(Around->getLoopPreheader());
  replaceByLoad(*Phi, Each.Steps.front()->getIterator(), Home);
  // In closed form, only a phi at the loop's exit has the result.
  auto *Result = Last->hasOneUse() ? cast<PHINode>(Last->user_back()) : nullptr;
  IRBuilder<>(Last->getNextNode()).CreateStore(Last, Home);

  // A loop around this one may only hand the sum on to its next turn.
  for (const Loop *Outer = Around->getParentLoop(); Outer && Result;
       Around = std::exchange(Outer, Outer->getParentLoop())) {
    Phi = dyn_cast<PHINode>(Initial);
    if (!Phi || Phi->getParent() != Outer->getHeader() || !Phi->use_empty() ||
        Outer->getExitingBlock() != Outer->getLoopLatch() || soleUserIn(*Outer, *Result) != Phi)
      break;
    Initial = Phi->getIncomingValueForBlock(Outer->getLoopPreheader());
    Phi->eraseFromParent();
    Result = Result->hasOneUse() ? cast<PHINode>(Result->user_back()) : nullptr;
  }
  IRBuilder<>(Around->getLoopPreheader()->getTerminator()).CreateStore(Initial, Home);
  if (Result)
    replaceByLoad(*Result, Result->getParent()->getFirstInsertionPt(), Home);
}

/// Factors that were all loaded first would wait for their turn on the stack.
void sinkLoads(BasicBlock &Block, const AllocaInst &Sums) {
  SmallPtrSet<Value *, 32> Waiting;
  for (Instruction &I : make_early_inc_range(Block)) {
    for (Value *Operand : I.operands())
      if (Waiting.erase(Operand))
        cast<Instruction>(Operand)->moveBefore(Block, I.getIterator());
    const auto *Store = dyn_cast<StoreInst>(&I);
    if (const auto *Load = dyn_cast<LoadInst>(&I);
        Load && Load->isSimple() && Load->getPointerOperand()->stripInBoundsOffsets() != &Sums)
      Waiting.insert(&I);
    else if (I.mayHaveSideEffects() &&
             !(Store && Store->getPointerOperand()->stripInBoundsOffsets() == &Sums))
      Waiting.clear();
  }
}

} // namespace

bool placeAccumulators(Function &F) {
  DominatorTree Dominators(F);
  LoopInfo Loops(Dominators);
  const TargetLibraryInfoImpl Library{Triple(F.getParent()->getTargetTriple())};
  TargetLibraryInfo Calls(Library);
  AssumptionCache Assumptions(F);
  const TargetTransformInfo Costs(F.getDataLayout());
  bool HasChanged = false;
  for (Loop *L : Loops.getLoopsInPreorder()) {
    SmallVector<Sum, 0> Sums = sumsOf(*L, Loops);
    if (Sums.size() < FewestSums)
      continue;
    HasChanged = true;
    if (Sums[0].Steps.size() == 1 && L->getNumBlocks() == 1 &&
        L->getHeader()->size() * WantedSteps <= MaxUnrolledInstructions) {
      ScalarEvolution Counts(F, Calls, Assumptions, Dominators, Loops);
      if (Counts.getSmallConstantTripMultiple(L) % WantedSteps == 0 &&
          Counts.getSmallConstantTripCount(L) != WantedSteps) {
        UnrollLoopOptions Options{};
        Options.Count = WantedSteps;
        UnrollLoop(L, Options, &Loops, &Counts, &Dominators, &Assumptions, &Costs, nullptr, true);
        Sums = sumsOf(*L, Loops);
      }
    }
    if (Sums.empty())
      continue;
    IRBuilder<> B(&F.front(), F.front().begin());
    Type *Number = Sums[0].Start->getType();
    AllocaInst *Local = B.CreateAlloca(ArrayType::get(Number, Sums.size()));
    Local->setMetadata(AccumulatorsMark, MDNode::get(F.getContext(), {}));
    const uint64_t Size = F.getDataLayout().getTypeAllocSize(Number);
    for (auto [Index, Each] : enumerate(Sums))
      place(Each, L, B.CreateInBoundsPtrAdd(Local, B.getInt64(Index * Size)));
    sinkLoads(*Sums[0].Steps.back()->getParent(), *Local);
  }
  return HasChanged;
}

bool holdsAccumulators(const AllocaInst &Local) { return Local.hasMetadata(AccumulatorsMark); }

} // namespace waste
