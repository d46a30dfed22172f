#include "rewriter/vectorize/Vectorize.h"

#include "rewriter/ir/Primitives.h"
#include "rewriter/lower/Waits.h"
#include "rewriter/vectorize/BarrierLoops.h"
#include "rewriter/vectorize/Interior.h"
#include "rewriter/vectorize/Interleaving.h"
#include "rewriter/vectorize/Legality.h"
#include "rewriter/vectorize/Parting.h"
#include "rewriter/vectorize/WarpAccesses.h"

#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace waste {
namespace {

constexpr StringLiteral Tidy =
    "sccp,simplifycfg,sroa,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,"
    "loop-mssa(licm<no-allowspeculation>),early-cse<memssa>,adce,simplifycfg";

constexpr StringLiteral TidyLoops = "simplifycfg,early-cse,loop-mssa(licm),adce,simplifycfg";

/// Only a fiber can wait for anything but the block's own barrier.
bool needsFibers(Function &Body, uint32_t Flags) {
  return (Flags & abi::Yields) || any_of(instructions(Body), [](Instruction &I) {
           std::optional<Primitive> Kind = primitiveCalledBy(I);
           return Kind && isBarrier(*Kind) && Kind != Primitive::Barrier &&
                  Kind != Primitive::BarrierCount;
         });
}

struct EraseFunction {
  void operator()(Function *F) const { F->eraseFromParent(); }
};
using BodyCopy = std::unique_ptr<Function, EraseFunction>;

BodyCopy copyBody(KernelCopy &Kernel) {
  ValueToValueMapTy Map;
  BodyCopy Body(CloneFunction(&Kernel.body(), Map));
  canonicalizeControlFlow(*Body, Kernel.program().Cpu);
  return Body;
}

/// A kernel that makes rows of its own, as `threadIdx.x / 16` and `threadIdx.x % 16` do, gathers
/// unless ours are as short. Returns into how many pieces to cut them.
unsigned chooseSubRows(const KernelCopy &Kernel, Function &Body, const LoopInfo &Loops,
                       unsigned RowWidth) {
  auto CostWith = [&](unsigned SubRows) -> uint64_t {
    Linearization Flow(Body, Loops);
    Shapes Values(Body, Flow, RowWidth, SubRows);
    uint64_t Cost = 0;
    for (Instruction &I : instructions(Body))
      if (std::optional<Access> Found = Access::of(I))
        Cost += uint64_t{costOf(Values, *Found)}
                << 3 * std::min(Loops.getLoopDepth(I.getParent()), 4U);
    return SubRows > 1 && mayPartLanes(Loops, Flow) ? UINT64_MAX : Cost;
  };
  auto CutsWarp = [](Instruction &I) {
    const APInt *Fixed = nullptr;
    return (match(&I, m_Shr(m_Value(), m_APInt(Fixed))) && (*Fixed == 3 || *Fixed == 4)) ||
           (match(&I, m_And(m_Value(), m_APInt(Fixed))) && (*Fixed == 7 || *Fixed == 15));
  };
  if (RowWidth != abi::WarpSize || Kernel.program().Way.RaisesEvents ||
      none_of(instructions(Body), CutsWarp))
    return 1;
  std::pair<uint64_t, unsigned> Best{CostWith(1) * 3 / 4, 1};
  for (unsigned SubRows : {2, 4})
    Best = std::min(Best, {CostWith(SubRows), SubRows});
  return Best.second;
}

EngineCode vectorizeBody(KernelCopy &Kernel, Function &Body, unsigned RowWidth, bool IsInterior) {
  Program &Whole = Kernel.program();
  uint32_t Flags = giveWayInLoops(Body, Whole.Cpu) ? abi::Yields : 0;
  Flags |= flagsOf(Kernel, Body);
  if (Flags & abi::HasWaits)
    canonicalizeControlFlow(Body, Whole.Cpu);
  LoopInfo Loops{DominatorTree(Body)};
  bool MayLoop = !Whole.Way.KeepsFibers && !Whole.Way.RaisesEvents && !needsFibers(Body, Flags);
  if (MayLoop && interleaveGridStrideLoops(Loops))
    Flags |= abi::HasBarriers;
  Prefetches Ahead = planPrefetches(Body, Loops);
  if (MayLoop && interleaveColumnWalks(Loops, Ahead))
    Flags |= abi::HasBarriers;

  const unsigned SubRows = chooseSubRows(Kernel, Body, Loops, RowWidth);
  Linearization Flow(Body, Loops);
  std::optional<Shapes> Values(std::in_place, Body, Flow, RowWidth, SubRows);
  const bool PartsLanes = mayPartLanes(Loops, Flow);
  if (PartsLanes) {
    Flags |= abi::Yields;
    MayLoop = false;
    SmallVector<BasicBlock *> PartingPoints = cutAtPartingPoints(Body, Loops);
    Flow = Linearization(Body, Loops, PartingPoints);
    Values.emplace(Body, Flow, RowWidth, SubRows);
  }

  Function *Entry = Kernel.createEntry(Body, (IsInterior ? "interior" : "rows") + Twine(RowWidth));
  WarpBuilder B(Kernel, *Values, *Entry, Flags);
  B.Ahead = std::move(Ahead);
  B.HasFullWarps = IsInterior;
  B.PartsLanes = PartsLanes;
  emitControlFlow(B, Body, Loops, Flow);
  Whole.Cpu.runPasses(*Entry, Tidy);

  if (MayLoop && (Flags & abi::HasBarriers))
    if (std::optional<uint32_t> FrameSize = loopOverWarps(*Entry, Whole.Cpu)) {
      Whole.Cpu.runPasses(*Entry, TidyLoops);
      return EngineCode{Entry, RowWidth, Flags ^ (abi::HasBarriers | abi::LoopsOverWarps),
                        *FrameSize};
    }
  switchFibersAtBarriers(*Entry, Whole.Cpu);
  return EngineCode{Entry, RowWidth, Flags};
}

bool runsWholeBlocks(const EngineCode &Code) {
  return !(Code.Flags & (abi::HasBarriers | abi::Yields));
}

EngineCode addInterior(KernelCopy &Kernel, const EngineCode &General) {
  Target &Cpu = Kernel.program().Cpu;
  BodyCopy Body = copyBody(Kernel);
  std::optional<InteriorTest> Test = assumeInterior(Kernel, *Body, General.RowWidth);
  if (!Test)
    return General;
  canonicalizeControlFlow(*Body, Cpu);
  EngineCode Interior = vectorizeBody(Kernel, *Body, General.RowWidth, true);
  return runsWholeBlocks(Interior) ? chooseByBlock(*Test, Interior, General, Cpu) : General;
}

} // namespace

void canonicalizeControlFlow(Function &F, Target &Cpu) {
  Cpu.runPasses(F, "lower-switch");
  EliminateUnreachableBlocks(F);
  Cpu.runPasses(F, "fix-irreducible,loop-simplify,lcssa");
}

Vectorized vectorize(KernelCopy &Kernel, unsigned RowWidth) {
  const Program &Whole = Kernel.program();
  if (Whole.Options.Debug)
    return SourceMessage{"", 0, 0, "it was built with -G"};
  if (std::optional<SourceMessage> Obstacle = findObstacle(Kernel))
    return *Obstacle;
  EngineCode General = vectorizeBody(Kernel, *copyBody(Kernel), RowWidth, false);
  if (runsWholeBlocks(General) && RowWidth > 1 && !Whole.Way.RaisesEvents && !Whole.Way.KeepsFibers)
    return addInterior(Kernel, General);
  return General;
}

SmallVector<unsigned> defaultRowWidths(const KernelCopy &Kernel) {
  bool ExpectsFlatBlocks = none_of(instructions(Kernel.body()), [](const Instruction &I) {
    return primitiveCalledBy(I) == Primitive::Register && primitiveIndex(I) > ThreadIdx &&
           primitiveIndex(I) < BlockIdx;
  });
  if (ExpectsFlatBlocks)
    return {abi::WarpSize};
  return {abi::WarpSize, 16, 8};
}

} // namespace waste
