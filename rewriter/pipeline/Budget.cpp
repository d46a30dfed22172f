// A file whose kernels are few enough and fit in a budget is taken for a program, which will launch
// them, and is compiled whole. Any other is taken for a library of instances, of which a run
// launches few: only its cheapest kernels are compiled, within a much smaller budget, and the JIT
// makes each of the others at its first launch.
//
// The choice is made twice. An estimate decides what is worth optimizing, and then the optimized
// code decides what is worth vectorizing and generating. Only a program gets narrow rows, which
// have a budget of their own.
#include "rewriter/pipeline/Budget.h"

#include "rewriter/lower/Parts.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/TimeProfiler.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace waste {
namespace {

struct Budget {
  uint64_t ForProgram, ForLibrary;
};

/// In the units of estimateSizes.
constexpr Budget ToOptimize{150'000, 10'000};
/// In the units of costOfVersion.
constexpr Budget ToGenerate{40'000, 5'000};
constexpr size_t MostKernelsOfProgram = 64;
/// Narrow rows are made ahead for kernels up to one cost, if they all together fit in the other.
constexpr uint64_t LargestWithNarrowRows = 2'000, ForNarrowRows = 6'000;

/// What counts for more than one plain instruction.
constexpr uint64_t CostOfAccess = 10, CostOfBranch = 5, CostOfWideProduct = 15, CostOfEntry = 50;

/// What a short `asm` statement expands to, with the operations that it calls.
constexpr uint64_t SizeOfAsm = 20;

uint64_t costOf(const Instruction &I) {
  if (I.getOpcode() == Instruction::Mul && I.getType()->isIntegerTy(64) &&
      !isa<Constant>(I.getOperand(1)))
    return CostOfWideProduct;
  return I.mayReadOrWriteMemory() ? CostOfAccess : I.isTerminator() ? CostOfBranch : 1;
}

/// Whether it is likely to outlive inlining.
bool counts(const Instruction &I) {
  if (const auto *Branch = dyn_cast<BranchInst>(&I))
    return Branch->isConditional();
  return !isa<AllocaInst, ReturnInst, PHINode, LifetimeIntrinsic>(I);
}

/// The most copies of each block that there are after `#pragma unroll`.
class Unrolling {
public:
  Unrolling(Function &F, const TargetLibraryInfoImpl &Library) {
    if (none_of(F,
                [](BasicBlock &B) { return B.getTerminator()->hasMetadata(LLVMContext::MD_loop); }))
      return;
    DominatorTree Dominators(F);
    Loops.analyze(Dominators);
    TargetLibraryInfo Known(Library);
    AssumptionCache Assumptions(F);
    ScalarEvolution Evolution(F, Known, Assumptions, Dominators, Loops);
    for (Loop *L : Loops.getLoopsInPreorder()) {
      uint64_t Turns = 1;
      if (hasUnrollTransformation(L) == TM_ForcedByUser)
        Turns = std::min<uint64_t>(turnsOf(*L, Evolution),
                                   getIntLoopAttribute(L, "llvm.loop.unroll.count", MostTurns));
      Copies[L] = SaturatingMultiply(Turns, Copies.lookup(L->getParentLoop()));
    }
  }

  uint64_t copiesOf(const BasicBlock &Block) const {
    return Copies.lookup(Loops.getLoopFor(&Block));
  }

private:
  static uint64_t turnsOf(Loop &L, ScalarEvolution &Evolution) {
    // Loops are not rotated yet, so the test is at the head.
    const auto *Turns = dyn_cast<SCEVConstant>(Evolution.getExitCount(&L, L.getHeader()));
    return Turns ? std::max<uint64_t>(1, Turns->getAPInt().getLimitedValue()) : 1;
  }

  /// LLVM unrolls no longer loop.
  static constexpr uint64_t MostTurns = 4096;

  LoopInfo Loops;
  DenseMap<const Loop *, uint64_t> Copies{{nullptr, 1}};
};

class SizeEstimator {
public:
  explicit SizeEstimator(Module &M) : Calls(M), Library(Triple(M.getTargetTriple())) {}

  uint64_t sizeOf(Function &F) {
    // A recursive call finds 0 here.
    if (auto [Known, IsNew] = Sizes.try_emplace(&F, 0); !IsNew)
      return Known->second;
    const Unrolling Unrolled(F, Library);
    uint64_t Size = 0;
    for (BasicBlock &Block : F)
      for (Instruction &I : Block)
        Size = SaturatingMultiplyAdd(Unrolled.copiesOf(Block), sizeOf(I), Size);
    return Sizes[&F] = Size;
  }

private:
  uint64_t sizeOf(Instruction &I) {
    uint64_t Size = counts(I) ? 1 : 0;
    if (auto *Call = dyn_cast<CallBase>(&I); Call && Call->isInlineAsm())
      Size = SizeOfAsm;
    else if (Call)
      for (Function *Callee : Calls.calleesOf(*Call))
        Size = SaturatingAdd(Size, sizeOf(*Callee));
    return Size;
  }

  Reach Calls;
  TargetLibraryInfoImpl Library;
  DenseMap<const Function *, uint64_t> Sizes;
};

uint64_t sumOf(ArrayRef<uint64_t> Costs) {
  uint64_t Total = 0;
  for (uint64_t Cost : Costs)
    Total = SaturatingAdd(Total, Cost);
  return Total;
}

std::vector<bool> chooseWithin(Budget Limit, ArrayRef<uint64_t> Costs, bool AreAll) {
  const bool IsProgram =
      AreAll && Costs.size() <= MostKernelsOfProgram && sumOf(Costs) <= Limit.ForProgram;
  std::vector<bool> Chosen(Costs.size(), IsProgram);
  auto CheapestFirst = to_vector(seq(Costs.size()));
  sort(CheapestFirst,
       [&](size_t A, size_t B) { return std::tie(Costs[A], A) < std::tie(Costs[B], B); });
  uint64_t Left = Limit.ForLibrary;
  for (size_t Index : CheapestFirst) {
    if (Costs[Index] > Left)
      break;
    Left -= Costs[Index];
    Chosen[Index] = true;
  }
  return Chosen;
}

} // namespace

std::vector<uint64_t> estimateSizes(Module &Device, ArrayRef<Function *> Kernels) {
  TimeTraceScope Timed("Estimate sizes");
  SizeEstimator Estimator(Device);
  std::vector<uint64_t> Sizes;
  for (Function *Kernel : Kernels)
    Sizes.push_back(SaturatingAdd(Estimator.sizeOf(*Kernel), CostOfEntry));
  return Sizes;
}

std::vector<bool> chooseToOptimize(ArrayRef<uint64_t> Sizes) {
  return chooseWithin(ToOptimize, Sizes, /*AreAll=*/true);
}

uint64_t costOfVersion(const KernelCopy &Kernel) {
  uint64_t Cost = CostOfEntry;
  for (const Function *F : Kernel.functions())
    for (const Instruction &I : instructions(F))
      Cost += costOf(I);
  return Cost;
}

std::vector<unsigned> chooseVersions(ArrayRef<KernelDemand> Kernels, bool AreAll) {
  const std::vector<bool> Chosen =
      chooseWithin(ToGenerate, map_to_vector(Kernels, std::mem_fn(&KernelDemand::Cost)), AreAll);
  std::vector<unsigned> Versions;
  uint64_t OfNarrowRows = 0;
  for (const KernelDemand &Each : Kernels) {
    Versions.push_back(Each.Cost <= LargestWithNarrowRows ? Each.Versions : 1);
    OfNarrowRows += Each.Cost * (Versions.back() - 1);
  }
  if (AreAll && !is_contained(Chosen, false) && OfNarrowRows <= ForNarrowRows)
    return Versions;
  return {Chosen.begin(), Chosen.end()};
}

} // namespace waste
